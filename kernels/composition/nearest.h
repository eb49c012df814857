// The steps of searching a union's tree for its least values. Rays go their own ways in a tree, so
// here the lanes hold a node's boxes, and the rays are taken one at a time. Part of values.h.
#ifndef RG_NEAREST_H
#define RG_NEAREST_H

#include "bvh/slots.h"

// The signed distance to each slot's box, which for a ball is the ball's value to the bit.
INLINE void slot_distances(const rg_bvh_node *node, vec3 p, float distances[BVH_WIDTH]) {
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        vec3 gap = {vmax(load(&node->lower[0][at]) - p.x, p.x - load(&node->upper[0][at])),
                    vmax(load(&node->lower[1][at]) - p.y, p.y - load(&node->upper[1][at])),
                    vmax(load(&node->lower[2][at]) - p.z, p.z - load(&node->upper[2][at]))};
        store(distances + at, box_value(gap) - load(&node->radius[at]));
    }
}

// One ray's search. With a view, it gathers bounds as well as values.
typedef struct seeker {
    const instruction *code, *in;
    const segment_query *view;
    vec3 point;
    operand_bounds found;
} seeker;

// An operand beyond this can change neither the value nor, being a distance, the end of its lower bound.
INLINE float horizon_of(const seeker *s) {
    const operand_bounds *g = &s->found;
    real value =
        s->in->op == OP_BLEND ? vmin(g->values.second, g->values.first + s->in->amount) : g->values.first;
    if (s->view) {
        real end =
            s->in->op == OP_BLEND ? vmin(g->ends.second, g->ends.first + s->in->amount) : g->ends.first;
        value = vmax(value, end + s->view->ahead);
    }
    return in_lane(value, 0);
}

// A whole node of balls at once.
INLINE void take_balls(seeker *s, const rg_bvh_node *node, const float values[BVH_WIDTH]) {
    s->found.values.first = vmin(splat(values[nearest_slot(values, node->used)]), s->found.values.first);
    if (s->view) {
        _Alignas(64) float ends[BVH_WIDTH];
        slot_distances(node, along(s->point, s->view->direction, -s->view->behind), ends);
        for (int at = 0; at < BVH_WIDTH; at += LANES) {
            store(ends + at, convex_end(load(values + at), load(ends + at), s->view));
        }
        s->found.ends.first = vmin(splat(ends[nearest_slot(ends, node->used)]), s->found.ends.first);
    }
}

#endif
