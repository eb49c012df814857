// The state of any instruction, from those of its parts.
#ifndef RG_STATES_H
#define RG_STATES_H

#include "marched_part.h"
#include "mesh_part.h"
#include "pierced.h"
#include "solid_part.h"

// Beyond `limit`, `next` need not be looked for: the limit will do.
static state state_of(traversal *v, uint32_t at, real t, real limit, mask live);

// A union stays inside for as long as any one operand does, and outside only for as long as all do.
typedef struct joining {
    mask inside, was_inside;
    real stays_inside, stays_outside, cause;
} joining;

INLINE void join(joining *j, state operand) {
    j->inside |= operand.inside;
    j->was_inside |= operand.was_inside;
    j->stays_inside = vselect(operand.inside, vmax(operand.next, j->stays_inside), j->stays_inside);
    j->stays_outside = vmin(operand.next, j->stays_outside);
    j->cause = vselect((operand.inside ^ operand.was_inside) | sign_set(j->cause), operand.cause, j->cause);
}

INLINE joining nothing_joined(void) {
    return (joining){no_lanes(), no_lanes(), splat(-INFINITY), splat(INFINITY), splat(-1)};
}

INLINE state joined(const joining *j) {
    return (state){j->inside, j->was_inside, vselect(j->inside, j->stays_inside, j->stays_outside), j->cause};
}

// For a traversal that has one ray in all its lanes.
INLINE state state_in_tree(traversal *one, const instruction *in, real t, real limit) {
    mask live = mask_of_bits(DISTINCT_LANES == 1 ? ~0U : 1);
    joining j = nothing_joined();
    j.stays_outside = limit;
    piercing walk;
    begin_piercing(&walk, one, in, 0, t[0]);
    for (float horizon = vmax(limit, t)[0]; pierce_next(&walk, horizon);) {
        join(&j, walk.is_ball && !one->origin_rest ? solid_state(one, walk.item, t)
                                                   : state_of(one, walk.item, t, splat(horizon), live));
        // Once it is inside, only the operands that reach t itself have anything to add.
        horizon = vselect(j.inside, t, vmax(j.stays_outside, t))[0];
    }
    return joined(&j);
}

static __attribute__((noinline)) state tree_state(traversal *v, const instruction *in, real t, real limit,
                                                  mask live) {
    real inside = splat(1);
    real was_inside = splat(1);
    state all = {.next = splat(INFINITY), .cause = splat(-1)};
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        vec3 rest = v->origin_rest ? from_lane(*v->origin_rest, lane) : (vec3){};
        traversal one = {
            v->tape,
            {.origin = from_lane(v->ray.origin, lane), .direction = from_lane(v->ray.direction, lane)},
            v->plan,
            .steps = splat(v->steps[lane]),
            .stuck_at = splat(v->stuck_at[lane]),
            .origin_rest = v->origin_rest ? &rest : nullptr};
        state found = state_in_tree(&one, in, splat(t[lane]), splat(limit[lane]));
        inside = with_lane(inside, lane, lane_bits(found.inside) & 1 ? -1 : 1);
        was_inside = with_lane(was_inside, lane, lane_bits(found.was_inside) & 1 ? -1 : 1);
        all.next = with_lane(all.next, lane, found.next[0]);
        all.cause = with_lane(all.cause, lane, found.cause[0]);
        v->steps = with_lane(v->steps, lane, one.steps[0]);
        v->stuck_at = with_lane(v->stuck_at, lane, one.stuck_at[0]);
    }
    all.inside = sign_set(inside);
    all.was_inside = sign_set(was_inside);
    return all;
}

// Operands that need a march come last, and only where and as far as the others leave it open.
INLINE void join_operand(traversal *v, joining *j, uint32_t at, real t, real limit, mask live) {
    const instruction *in = &v->tape->code[at];
    if (in->op != OP_LEAST && !in->marched && !is_mesh_leaf(in) && !v->origin_rest) {
        join(j, solid_state(v, at, t));
        return;
    }
    mask open = in->has_marched ? live & opposite(j->inside & j->was_inside) : live;
    state found = state_of(v, at, t, vselect(j->inside, t, vmin(j->stays_outside, limit)), open);
    join(j, (state){found.inside & open, found.was_inside & open, found.next,
                    vselect(open, found.cause, splat(-1))});
}

static __attribute__((noinline)) state centred_state(traversal *v, uint32_t at, real t, real limit,
                                                     mask live) {
    traversal own = about_part(v, &v->tape->code[at]);
    state found = state_of(&own, at, t, limit, live);
    v->steps = own.steps;
    v->stuck_at = own.stuck_at;
    return found;
}

static state state_of(traversal *v, uint32_t at, real t, real limit, mask live) {
    const instruction *code = v->tape->code;
    const instruction *in = &code[at];
    if (v->origin_rest && !is_boolean(in)) {
        return centred_state(v, at, t, limit, live);
    }
    if (in->marched) {
        return signed_state(in, marched_state(v, at, t, limit, live));
    }
    if (in->op != OP_LEAST) {
        return is_mesh_leaf(in) ? signed_state(in, mesh_state(v, at, t, live)) : solid_state(v, at, t);
    }
    joining j = nothing_joined();
    for (int marched = 0; marched <= in->has_marched; marched++) {
        for (listed_operands list = {0}; list_next(&list, code, at);) {
            if (code[list.operand].has_marched == marched) {
                join_operand(v, &j, list.operand, t, limit, live);
            }
        }
    }
    if (in->tree && in->tree->nodes) {
        join(&j, tree_state(v, in, t, vmin(j.stays_outside, limit), live));
    }
    return signed_state(in, joined(&j));
}

typedef struct hop {
    real next;
    mask inside;
} hop;

// state_of() for a tape whose spans are all in the cache. The compiler drops what is not returned.
static hop cached_hop(const instruction *code, const span *cache, uint32_t at, real t) {
    joining j = nothing_joined();
    for (uint32_t i = at + 1, end = code[at].end; i < end;) {
        const instruction *in = &code[i];
        if (in->op == OP_LEAF) {
            join(&j, signed_state(in, state_in(cache[in->cache], t)));
            i++;
        } else {
            hop inner = cached_hop(code, cache, i, t);
            join(&j, (state){inner.inside, .next = inner.next});
            i = in->end;
        }
    }
    return (hop){joined(&j).next, as_signed(&code[at], j.inside)};
}

INLINE state whole_state(traversal *v, real t, real limit, mask live) {
    if (!v->tape->is_all_cached) {
        return state_of(v, 0, t, limit, live);
    }
    hop found = cached_hop(v->tape->code, v->cache, 0, t);
    return (state){found.inside, .next = found.next};
}

#endif
