// The items of a tree whose boxes one ray pierces, the nearer ones first. The lanes hold a node's boxes.
#ifndef RG_PIERCING_H
#define RG_PIERCING_H

#include "slots.h"

typedef struct piercing {
    alignas(64) float entries[BVH_WIDTH];
    probe ray;
    real t;
    const rg_bvh_node *nodes, *node;
    unsigned open; // The node's slots that are yet to be taken.
    int depth;
    uint32_t item; // The one found last,
    float entry;   // where the ray enters its box,
    bool is_ball;  // and whether it is a plain sphere.
    pending stack[BVH_STACK];
} piercing;

INLINE void enter_node(piercing *walk, uint32_t node) {
    walk->node = &walk->nodes[node];
    walk->open = pierced_slots(walk->node, &walk->ray, walk->t, walk->entries);
}

// Boxes are padded by the margin and by 32u of the coordinates, which is twice what the bound lets a hit
// stray.
INLINE void pierce_from(piercing *walk, const rg_bvh *tree, vec3 origin, vec3 direction, float t,
                        float margin) {
    real extent = vabs(origin.x) + vabs(origin.y) + vabs(origin.z);
    for (int axis = 0; axis < 3; axis++) {
        extent += fmaxf(fabsf(tree->box.lower[axis]), fabsf(tree->box.upper[axis]));
    }
    walk->ray = make_probe(origin, direction, vfma(extent, splat(0x1p-19F), splat(margin)));
    walk->t = splat(t);
    walk->nodes = tree->nodes;
    walk->depth = 0;
    enter_node(walk, 0);
}

// Returns false if no more begin by the horizon, which must not rise from one call to the next.
INLINE bool pierce_next(piercing *walk, float horizon) {
    for (;;) {
        walk->open &= slots_at_most(walk->entries, horizon);
        if (walk->open & walk->node->items) {
            int slot = nearest_slot(walk->entries, walk->open & walk->node->items);
            walk->open ^= 1U << slot;
            walk->item = walk->node->children[slot];
            walk->entry = walk->entries[slot];
            walk->is_ball = walk->node->balls >> slot & 1;
            return true;
        }
        walk->depth = push_nodes(walk->stack, walk->depth, walk->node, walk->entries, walk->open);
        while (walk->depth > 0 && walk->stack[walk->depth - 1].distance > horizon) {
            walk->depth--;
        }
        if (walk->depth == 0) {
            return false;
        }
        enter_node(walk, walk->stack[--walk->depth].node);
    }
}

#endif
