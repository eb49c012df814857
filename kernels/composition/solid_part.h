// The state and the normals of a part that is a solid, or the shell between two.
#ifndef RG_SOLID_PART_H
#define RG_SOLID_PART_H

#include "traversal.h"

INLINE ray_lanes ray_in_axes(const solid *s, const ray_lanes *ray) {
    return (ray_lanes){.origin = turned(&s->turn, ray->origin),
                       .direction = turned(&s->turn, ray->direction)};
}

static span solid_span(const solid *s, const ray_lanes *given) {
    ray_lanes ray = ray_in_axes(s, given);
    return s->form < CAPSULE ? nonempty_piece(s, &ray) : rounded_span(s, &ray);
}

// The solid's own outward normal where the ray enters or leaves it at t.
static vec3 solid_normal(const solid *s, const ray_lanes *given, real t, mask entering) {
    ray_lanes ray = ray_in_axes(s, given);
    vec3 normal = s->form < CAPSULE ? piece_normal(s, &ray, t, entering) : rounded_normal(s, &ray, entering);
    return normalised(turned_back(&s->turn, normal));
}

INLINE state state_in(span inside, real t) {
    mask before = below(t, inside.enter);
    mask ends_later = below(t, inside.leave);
    return (state){opposite(before) & ends_later, below(inside.enter, t) & at_most(t, inside.leave),
                   vselect(before, inside.enter, vselect(ends_later, inside.leave, splat(INFINITY))),
                   splat(0)};
}

INLINE span cached_span(traversal *v, const instruction *in, int which) {
    bool cached = v->cache && in->cache >= 0;
    if (cached && v->cache_is_filled) {
        return v->cache[in->cache + which];
    }
    const solid *s = &v->tape->solids[in->solids[which]];
    span inside = s->form <= CAPPED_TUBE && !s->turn.needed
                      ? unless_empty(inlined_span(s, &v->ray, (rg_vec3){0}))
                      : solid_span(s, &v->ray);
    if (cached) {
        v->cache[in->cache + which] = inside;
    }
    return inside;
}

static span_pair cached_pair(traversal *v, const instruction *in, int which) {
    span *slots = v->cache && in->cache >= 0 ? &v->cache[in->cache + 2 * which] : nullptr;
    if (slots && v->cache_is_filled) {
        return (span_pair){slots[0], slots[1]};
    }
    const solid *s = &v->tape->solids[in->solids[which]];
    ray_lanes ray = ray_in_axes(s, &v->ray);
    span_pair both = s->form == WHOLE_SHAPE ? whole_shape_spans(s, &ray) : solid_torus(s, &ray);
    if (slots) {
        slots[0] = both.first;
        slots[1] = both.second;
    }
    return both;
}

INLINE state in_either(state a, state b) {
    return (state){a.inside | b.inside, a.was_inside | b.was_inside, vmin(a.next, b.next), splat(0)};
}

INLINE state state_in_pair(span_pair both, real t) {
    return in_either(state_in(both.first, t), state_in(both.second, t));
}

static state two_span_state(traversal *v, const instruction *in, real t) {
    return state_in_pair(cached_pair(v, in, 0), t);
}

INLINE state leaf_state(traversal *v, const instruction *in, real t) {
    return in->has_two_spans ? two_span_state(v, in, t) : state_in(cached_span(v, in, 0), t);
}

// Each wall keeps some thickness in t.
typedef struct shell_states {
    state outer, hollow;
} shell_states;

INLINE shell_states convex_shell_states(traversal *v, const instruction *in, real t) {
    span outer = cached_span(v, in, 0);
    span hollow = cached_span(v, in, 1);
    mask both = below(hollow.enter, hollow.leave) & below(outer.enter, outer.leave);
    hollow.enter = vselect(both & at_most(hollow.enter, outer.enter), just_after(outer.enter), hollow.enter);
    outer.leave = vselect(both & at_most(outer.leave, hollow.leave), just_after(hollow.leave), outer.leave);
    return (shell_states){state_in(outer, t), state_in(hollow, t)};
}

INLINE span with_walls(span hollow) {
    return (span){just_before(hollow.enter), just_after(hollow.leave)};
}

// The spans of two tori need not pair off, so here the hollow brings its own walls.
static shell_states torus_shell_states(traversal *v, const instruction *in, real t) {
    span_pair hollow = cached_pair(v, in, 1);
    state in_walls = state_in_pair((span_pair){with_walls(hollow.first), with_walls(hollow.second)}, t);
    return (shell_states){in_either(two_span_state(v, in, t), in_walls), state_in_pair(hollow, t)};
}

static shell_states states_of_shell(traversal *v, const instruction *in, real t) {
    // An offset can take all of its thickness.
    if (in->sign * in->add >= 0) {
        return (shell_states){state_in(nowhere(), t), state_in(nowhere(), t)};
    }
    return in->has_two_spans ? torus_shell_states(v, in, t) : convex_shell_states(v, in, t);
}

INLINE state solid_state(traversal *v, uint32_t at, real t) {
    const instruction *in = &v->tape->code[at];
    state found;
    if (in->op == OP_LEAF) {
        found = leaf_state(v, in, t);
    } else {
        shell_states shell = states_of_shell(v, in, t);
        found = (state){shell.outer.inside & opposite(shell.hollow.inside),
                        shell.outer.was_inside & opposite(shell.hollow.was_inside),
                        vmin(shell.outer.next, shell.hollow.next), splat(0)};
    }
    found.cause = vselect(found.inside ^ found.was_inside, splat((float)at), splat(-1));
    return signed_state(in, found);
}

INLINE vec3 solid_part_normal(traversal *v, const instruction *in, real t, mask *entering) {
    const solid *solids = v->tape->solids;
    if (in->op == OP_LEAF) {
        *entering = leaf_state(v, in, t).inside;
        return solid_normal(&solids[in->solids[0]], &v->ray, t, *entering);
    }
    shell_states shell = states_of_shell(v, in, t);
    mask on_outer = shell.outer.inside ^ shell.outer.was_inside;
    *entering = (on_outer & shell.outer.inside) | (opposite(on_outer) & shell.hollow.inside);
    return vselect3(on_outer, solid_normal(&solids[in->solids[0]], &v->ray, t, *entering),
                    solid_normal(&solids[in->solids[1]], &v->ray, t, *entering));
}

#endif
