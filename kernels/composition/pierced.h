// The state of a union of many, from the operands whose boxes the ray pierces. As in nearest.h, the lanes
// hold a node's boxes and the rays are taken one at a time. Part of states.h.
#ifndef RG_PIERCED_H
#define RG_PIERCED_H

#include "bvh/slots.h"

INLINE probe probe_for(const traversal *one, const instruction *in) {
    const rg_box *box = &in->tree->box;
    vec3 o = one->ray.origin;
    vec3 d = one->ray.direction;
    real extent = vabs(o.x) + vabs(o.y) + vabs(o.z);
    for (int axis = 0; axis < 3; axis++) {
        extent += fmaxf(fabsf(box->lower[axis]), fabsf(box->upper[axis]));
    }
    float tolerance =
        in->has_marched ? one->plan.relative_tolerance * fmaxf(one->plan.scale, one->tape->largest_scale) : 0;
    return make_probe(o, d, vfma(extent, splat(0x1p-19F), splat(2 * tolerance)));
}

INLINE state pierce(traversal *one, const instruction *in, real t, real limit) {
    probe p = probe_for(one, in);
    mask live = below(lane_numbers(0), splat(DISTINCT_LANES == 1 ? LANES : 1));
    joining j = nothing_joined();
    j.stays_outside = limit;
    pending stack[BVH_STACK];
    stack[0] = (pending){-INFINITY, 0};
    // Once it is inside, only the operands that reach t itself have anything to add.
    float horizon = vmax(limit, t)[0];
    for (int depth = 1; depth > 0;) {
        pending next = stack[--depth];
        if (next.distance > horizon) {
            continue;
        }
        const rg_bvh_node *node = &in->tree->nodes[next.node];
        _Alignas(64) float entries[BVH_WIDTH];
        unsigned open = pierced_slots(node, &p, t, entries);
        open &= slots_at_most(entries, horizon);
        while (open & node->items) {
            int slot = nearest_slot(entries, open & node->items);
            uint32_t at = node->children[slot];
            join(&j, node->balls >> slot & 1 ? solid_state(one, at, t)
                                             : state_of(one, at, t, splat(horizon), live));
            horizon = vselect(j.inside, t, vmax(j.stays_outside, t))[0];
            open &= ~(1U << slot) & slots_at_most(entries, horizon);
        }
        depth = push_nodes(stack, depth, node, entries, open);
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
        traversal one = {
            v->tape,
            {.origin = from_lane(v->ray.origin, lane), .direction = from_lane(v->ray.direction, lane)},
            v->plan,
            .steps = splat(v->steps[lane]),
            .stuck_at = splat(v->stuck_at[lane])};
        state found = pierce(&one, in, splat(t[lane]), splat(limit[lane]));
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

#endif
