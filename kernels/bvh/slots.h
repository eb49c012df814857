// One ray against a tree, with the lanes holding a node's slots.
#ifndef RG_SLOTS_H
#define RG_SLOTS_H

#include "bvh.h"
#include "exact/crossing.h"

typedef struct pending {
    float distance;
    uint32_t node;
} pending;

INLINE unsigned slots_at_most(const float distances[BVH_WIDTH], float limit) {
    unsigned slots = 0;
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        slots |= lane_bits(at_most(load(distances + at), splat(limit))) << at;
    }
    return slots;
}

INLINE int nearest_slot(const float distances[BVH_WIDTH], unsigned slots) {
    return __builtin_ctz(lowest_of_sixteen(distances, slots));
}

// The nearest goes on top: what it finds rules out most of the others. Returns the new depth.
INLINE int push_nodes(pending *stack, int depth, const rg_bvh_node *node, const float distances[BVH_WIDTH],
                      unsigned open) {
    if (open) {
        int nearest = nearest_slot(distances, open);
        for (open ^= 1U << nearest; open; open &= open - 1) {
            stack[depth++] = (pending){distances[__builtin_ctz(open)], node->children[__builtin_ctz(open)]};
        }
        stack[depth++] = (pending){distances[nearest], node->children[nearest]};
    }
    return depth;
}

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
    return (span){vselect(sign_set(inverse), high, low), vselect(sign_set(inverse), low, high)};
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

// Those that lead to no other node.
INLINE unsigned last_slots(const rg_bvh_node *node) {
    unsigned slots = node->items;
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        slots |= lane_bits(sign_set(load_words(node->children + at))) << at;
    }
    return slots;
}

// How far a ray goes before it comes within the padding of an item or a leaf.
INLINE float run_to_first_box(const rg_bvh_node *nodes, const probe *p) {
    float run = INFINITY;
    pending stack[BVH_STACK];
    stack[0] = (pending){-INFINITY, 0};
    for (int depth = 1; depth > 0 && run > 0;) {
        pending next = stack[--depth];
        if (next.distance > run) {
            continue;
        }
        const rg_bvh_node *node = &nodes[next.node];
        _Alignas(64) float entries[BVH_WIDTH];
        unsigned open = pierced_slots(node, p, splat(0), entries);
        unsigned last = last_slots(node);
        open &= slots_at_most(entries, run);
        if (open & last) {
            run = entries[nearest_slot(entries, open & last)];
        }
        depth = push_nodes(stack, depth, node, entries, open & ~last);
    }
    return run;
}

// The way that each ray has clear, before it comes that near to anything in the tree.
static __attribute__((noinline, unused)) real clear_run(const rg_bvh_node *nodes, vec3 point, vec3 direction,
                                                        real near, mask live) {
    real run = splat(0);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        probe p = make_probe(from_lane(point, lane), from_lane(direction, lane), spread(near, lane));
        run = with_lane(run, lane, run_to_first_box(nodes, &p));
    }
    return run;
}

#endif
