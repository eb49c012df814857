// The operands of a union of many whose boxes one ray pierces, the nearer ones first. As in nearest.h, the
// lanes hold a node's boxes.
#ifndef RG_PIERCED_H
#define RG_PIERCED_H

#include "bvh/slots.h"
#include "traversal.h"

typedef struct piercing {
    alignas(64) float entries[BVH_WIDTH];
    probe ray;
    real t;
    const rg_bvh_node *nodes, *node;
    unsigned open; // The node's slots that are yet to be taken.
    int depth;
    uint32_t operand; // The one found last,
    bool is_ball;     // and whether it is a plain sphere.
    pending stack[BVH_STACK];
} piercing;

// Boxes are padded by 32u of the coordinates, which is twice what the bound lets an operand stray.
INLINE probe probe_for(const traversal *v, const instruction *in, int lane) {
    const rg_box *box = &in->tree->box;
    vec3 o = from_lane(v->ray.origin, lane);
    real extent = vabs(o.x) + vabs(o.y) + vabs(o.z);
    for (int axis = 0; axis < 3; axis++) {
        extent += fmaxf(fabsf(box->lower[axis]), fabsf(box->upper[axis]));
    }
    float tolerance =
        in->has_marched ? v->plan.relative_tolerance * fmaxf(v->plan.scale, v->tape->largest_scale) : 0;
    return make_probe(o, from_lane(v->ray.direction, lane),
                      vfma(extent, splat(0x1p-19F), splat(2 * tolerance)));
}

INLINE void enter_node(piercing *walk, uint32_t node) {
    walk->node = &walk->nodes[node];
    walk->open = pierced_slots(walk->node, &walk->ray, walk->t, walk->entries);
}

INLINE void begin_piercing(piercing *walk, const traversal *v, const instruction *in, int lane, float t) {
    walk->ray = probe_for(v, in, lane);
    walk->t = splat(t);
    walk->nodes = in->tree->nodes;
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
            walk->operand = walk->node->children[slot];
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

// The operands that no tree holds.
typedef struct listed_operands {
    uint32_t operand; // The one found last.
    uint32_t taken;
} listed_operands;

INLINE bool list_next(listed_operands *list, const instruction *code, uint32_t at) {
    const rg_bvh *tree = code[at].tree;
    if (tree && list->taken == tree->loose_count) {
        return false;
    }
    if (tree) {
        list->operand = tree->loose[list->taken];
    } else {
        list->operand = list->taken == 0 ? at + 1 : code[list->operand].end;
    }
    list->taken++;
    return list->operand < code[at].end;
}

#endif
