// Exact queries on a tape. Along a ray each part is inside over some spans. Instead of listing those, each
// instruction says whether it is inside just after some t, and a later t before which that cannot change. The
// ray hops from one such t to the next until the whole changes, so any number of spans takes no memory.
#ifndef RG_STATES_H
#define RG_STATES_H

#include "rounded_spans.h"

typedef struct state {
    mask inside, was_inside; // Just after t, and just before.
    real next;
    real cause; // The instruction whose change at t changed this one, or failing that, one that changed; else
                // -1.
} state;

typedef struct traversal {
    const rg_tape *tape;
    ray_lanes ray;
    march_plan plan;
    span *cache; // Or NULL.
    bool cache_is_filled;
    real steps;
    real stuck_at; // Where a marched part ran out of steps.
} traversal;

// Beyond `limit`, `next` need not be looked for: the limit will do.
static state state_of(traversal *v, uint32_t at, real t, real limit, mask live);

INLINE state signed_state(const instruction *in, state raw) {
    return (state){as_signed(in, raw.inside), as_signed(in, raw.was_inside), raw.next, raw.cause};
}

#include "solid_part.h"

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
    return (joining){sign_set(splat(1)), sign_set(splat(1)), splat(-INFINITY), splat(INFINITY), splat(-1)};
}

INLINE state joined(const joining *j) {
    return (state){j->inside, j->was_inside, vselect(j->inside, j->stays_inside, j->stays_outside), j->cause};
}

#include "marched_part.h"
#include "mesh_part.h"
#include "pierced.h"

// Operands that need a march come last, and only where and as far as the others leave it open.
INLINE void join_operand(traversal *v, joining *j, uint32_t at, real t, real limit, mask live) {
    const instruction *in = &v->tape->code[at];
    if (in->op != OP_LEAST && !in->marched && !is_mesh_leaf(in)) {
        join(j, solid_state(v, at, t));
        return;
    }
    mask open = in->has_marched ? live & opposite(j->inside & j->was_inside) : live;
    state found = state_of(v, at, t, vselect(j->inside, t, vmin(j->stays_outside, limit)), open);
    join(j, (state){found.inside & open, found.was_inside & open, found.next,
                    vselect(open, found.cause, splat(-1))});
}

static state state_of(traversal *v, uint32_t at, real t, real limit, mask live) {
    const instruction *code = v->tape->code;
    const instruction *in = &code[at];
    if (in->marched) {
        return signed_state(in, marched_state(v, at, t, limit, live));
    }
    if (in->op != OP_LEAST) {
        return is_mesh_leaf(in) ? signed_state(in, mesh_state(v, at, t, live)) : solid_state(v, at, t);
    }
    joining j = nothing_joined();
    for (int marched = 0; marched <= in->has_marched; marched++) {
        uint32_t count = in->tree ? in->tree->loose_count : UINT32_MAX;
        for (uint32_t n = 0, i = at + 1; n < count && i < in->end; n++) {
            uint32_t operand = in->tree ? in->tree->loose[n] : i;
            i = in->tree ? i : code[i].end;
            if (code[operand].has_marched == marched) {
                join_operand(v, &j, operand, t, limit, live);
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

// The outward normal of the instruction's own solid, and whether the ray enters that at t.
static vec3 own_normal(traversal *v, uint32_t at, real t, mask live, mask *entering) {
    const instruction *in = &v->tape->code[at];
    if (in->marched) {
        return marched_normal(v, at, t, live, entering);
    }
    if (is_mesh_leaf(in)) {
        return mesh_normal(v, at, t, live, entering);
    }
    return solid_part_normal(v, in, t, entering);
}

INLINE void describe_hits(traversal *v, outcome *result, mask hit, real cause) {
    for (mask left = hit & opposite(sign_set(cause)); any(left);) {
        float at = cause[__builtin_ctz(lane_bits(left))];
        mask these = left & at_most(cause, splat(at)) & at_most(splat(at), cause);
        mask entering;
        vec3 normal = own_normal(v, (uint32_t)at, result->t, these, &entering);
        result->normal = vselect3(
            these, times(normal, vselect(entering ^ result->entering, splat(-1), splat(1))), result->normal);
        const instruction *in = &v->tape->code[(uint32_t)at];
        result->primitive = vselect(these, splat((float)in->primitive), result->primitive);
        result->exact |= in->marched ? sign_set(splat(1)) : these;
        left &= opposite(these);
    }
}

// A marched part may step over a sliver in which another part's hop then lands. No part then owns the change,
// so it is looked for between the two hops.
static real unexplained_change(traversal *v, real near, real far, mask started_inside, mask lost,
                               real *cause) {
    for (;;) {
        real middle = near * 0.5F + far * 0.5F;
        lost &= sign_set(*cause) & below(near, middle) & below(middle, far);
        if (!any(lost)) {
            return far;
        }
        state there = state_of(v, 0, middle, middle, lost);
        mask changed = lost & (there.inside ^ started_inside);
        *cause = vselect(changed, there.cause, *cause);
        far = vselect(changed, middle, far);
        near = vselect(lost & opposite(changed), middle, near);
    }
}

static outcome trace(const rg_shape *shape, const ray_lanes *ray, march_plan plan, bool in_full) {
    const rg_tape *tape = shape->as.composition->tape;
    span cache[CACHED_SPANS];
    traversal v = {tape, *ray, plan, cache, false, splat(0), splat(NAN)};
    mask supported = is_supported(*ray);
    real t = vmax(ray->tmin, splat(-FLT_MAX));
    mask live = supported & below(t, ray->tmax);
    for (uint32_t i = 0; tape->is_all_cached && i < tape->length; i++) {
        if (tape->code[i].op == OP_LEAF) {
            cached_span(&v, &tape->code[i], 0);
        }
    }
    state now = whole_state(&v, t, ray->tmax, live);
    v.cache_is_filled = true;
    mask started_inside = now.inside;
    mask hit = sign_set(splat(1));
    mask stuck = hit;
    real cause = splat(0);
    real before = t;
    // Looking ahead is dear in a tree or a marched part, so there a hop is first checked without it.
    bool checks_first = tape->has_trees || tape->code->has_marched;
    for (live &= below(now.next, ray->tmax); any(live); live &= below(now.next, ray->tmax)) {
        before = vselect(live, t, before);
        t = vselect(live, now.next, t);
        stuck |= live & at_most(t, v.stuck_at) & at_most(v.stuck_at, t);
        live &= opposite(stuck);
        if (tape->is_ball_cloud && !in_full) {
            // From outside, the first hop is into a ball.
            hit |= live & opposite(started_inside);
            live &= started_inside;
        }
        now = whole_state(&v, t, checks_first ? t : ray->tmax, live);
        mask changed = live & (now.inside ^ started_inside);
        cause = vselect(changed, now.cause, cause);
        hit |= changed;
        live &= opposite(changed);
        if (checks_first && any(live)) {
            now = state_of(&v, 0, t, ray->tmax, live);
        }
    }
    if (tape->code->has_marched) {
        t = unexplained_change(&v, before, t, started_inside, hit, &cause);
    }
    outcome result = {.status = vselect(hit, splat(RG_HIT),
                                        vselect(stuck, splat(RG_UNRESOLVED),
                                                vselect(supported, splat(RG_MISS), splat(RG_INVALID)))),
                      .t = vselect(hit | stuck, t, vselect(supported, splat(INFINITY), splat(NAN))),
                      .steps = v.steps,
                      .entering = hit & opposite(started_inside)};
    if (in_full) {
        describe_hits(&v, &result, hit, tape->is_all_cached ? state_of(&v, 0, t, t, hit).cause : cause);
    }
    if (shape->as.composition->sheets) {
        meet_sheets(shape->as.composition, ray, in_full, &result);
    }
    return result;
}

#endif
