// A ray against the slots of a union's tree, and how far it runs clear of a tree of balls.
#ifndef RG_CLEAR_RUN_H
#define RG_CLEAR_RUN_H

#include "values.h"

typedef struct probe {
    vec3 origin, direction, inverse;
    real per_length2;
    real padding; // More than any operand's rounding, or a hit could lie outside its box.
} probe;

INLINE probe make_probe(vec3 origin, vec3 d, real padding) {
    return (probe){origin, d, {1.0F / d.x, 1.0F / d.y, 1.0F / d.z}, 1.0F / dot(d, d), padding};
}

INLINE span slot_slab(const rg_bvh_node *node, int axis, int at, real origin, real inverse, real padding) {
    real low = (load(&node->lower[axis][at]) - origin - padding) * inverse;
    real high = (load(&node->upper[axis][at]) - origin + padding) * inverse;
    return (span){choose(sign_set(inverse), high, low), choose(sign_set(inverse), low, high)};
}

// The slots that the ray meets from t on, and where it enters each.
INLINE unsigned pierced_slots(const rg_bvh_node *node, const probe *p, real t, float entries[BVH_WIDTH]) {
    unsigned slots = 0;
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        real padding = p->padding + load(&node->radius[at]);
        span inside =
            within(slot_slab(node, 0, at, p->origin.x, p->inverse.x, padding), (span){t, splat(INFINITY)});
        inside = within(slot_slab(node, 1, at, p->origin.y, p->inverse.y, padding), inside);
        inside = within(slot_slab(node, 2, at, p->origin.z, p->inverse.z, padding), inside);
        if (node->balls == node->used) {
            vec3 centre = {load(&node->lower[0][at]), load(&node->lower[1][at]), load(&node->lower[2][at])};
            chord through =
                ball_chord(minus(p->origin, centre), p->direction, p->per_length2, padding * padding);
            inside = within(inside, chord_span(through));
        }
        store(entries + at, inside.enter);
        slots |= lane_bits(at_most(inside.enter, inside.leave)) << at;
    }
    return slots & node->used;
}

// How far a ray goes before it comes within the padding of one of a tree's balls.
INLINE float run_to_first_ball(const rg_bvh *tree, const probe *p) {
    float run = INFINITY;
    pending stack[BVH_STACK];
    stack[0] = (pending){-INFINITY, 0};
    for (int depth = 1; depth > 0;) {
        pending next = stack[--depth];
        if (next.distance > run) {
            continue;
        }
        const rg_bvh_node *node = &FOLLOW(tree->nodes)[next.node];
        _Alignas(64) float entries[BVH_WIDTH];
        unsigned open = pierced_slots(node, p, splat(0), entries);
        open &= slots_at_most(entries, run);
        if (open & node->items) {
            run = entries[nearest_slot(entries, open & node->items)];
        }
        depth = push_nodes(stack, depth, node, entries, open & ~node->items);
    }
    return run;
}

// For a tape that is one union of many balls: the way that each ray has clear before its value can fall to
// the level.
static __attribute__((noinline)) real clear_run(const rg_tape *tape, vec3 point, vec3 direction, real level,
                                                mask live) {
    real run = splat(0);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        probe p = make_probe(from_lane(point, lane), from_lane(direction, lane), spread(level, lane));
        run = with_lane(run, lane, run_to_first_ball(FOLLOW(FOLLOW(tape->code)->tree), &p));
    }
    return run;
}

#endif
