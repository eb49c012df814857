// The least values among a union's operands, by a search of its tree. Rays go their own ways in a tree, so
// here the lanes hold a node's boxes, and the rays are taken one at a time. Part of values.h.
#ifndef RG_NEAREST_H
#define RG_NEAREST_H

typedef struct pending {
    float distance;
    uint32_t node;
} pending;

// The signed distance to each slot's box, which for a ball is the ball's value to the bit.
INLINE void slot_distances(const rg_bvh_node *node, vec3 p, float distances[BVH_WIDTH]) {
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        vec3 gap = {greater(load(&node->lower[0][at]) - p.x, p.x - load(&node->upper[0][at])),
                    greater(load(&node->lower[1][at]) - p.y, p.y - load(&node->upper[1][at])),
                    greater(load(&node->lower[2][at]) - p.z, p.z - load(&node->upper[2][at]))};
        store(distances + at, box_value(gap) - load(&node->radius[at]));
    }
}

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

// One ray's search. With a view, it gathers bounds as well as values.
typedef struct seeker {
    const instruction *code, *in;
    const outlook *view;
    vec3 point;
    gathering found;
} seeker;

// An operand beyond this can change neither the value nor, being a distance, the end of its lower bound.
INLINE float horizon_of(const seeker *s) {
    const gathering *g = &s->found;
    real value =
        s->in->op == OP_BLEND ? lesser(g->values.second, g->values.first + s->in->amount) : g->values.first;
    if (s->view) {
        real end =
            s->in->op == OP_BLEND ? lesser(g->ends.second, g->ends.first + s->in->amount) : g->ends.first;
        value = greater(value, end + s->view->ahead);
    }
    return value[0];
}

INLINE void try_operand(seeker *s, uint32_t at) {
    mask one = below(lane_numbers(0), splat(DISTINCT_LANES == 1 ? LANES : 1));
    if (s->view) {
        gather(&s->found, tape_bound(s->code, at, s->view, sign_set(splat(-1)), one));
    } else {
        s->found.values =
            with_value(s->found.values, tape_value(s->code, at, s->point.x, s->point.y, s->point.z, one));
    }
}

// A whole node of balls at once.
INLINE void take_balls(seeker *s, const rg_bvh_node *node, const float values[BVH_WIDTH]) {
    s->found.values.first = lesser(splat(values[nearest_slot(values, node->used)]), s->found.values.first);
    if (s->view) {
        _Alignas(64) float ends[BVH_WIDTH];
        slot_distances(node, along(s->point, s->view->direction, -s->view->behind), ends);
        for (int at = 0; at < BVH_WIDTH; at += LANES) {
            store(ends + at, convex_end(load(values + at), load(ends + at), s->view));
        }
        s->found.ends.first = lesser(splat(ends[nearest_slot(ends, node->used)]), s->found.ends.first);
    }
}

INLINE void seek(seeker *s) {
    const rg_bvh *tree = s->in->tree;
    pending stack[BVH_STACK];
    int depth = tree->nodes != NULL;
    stack[0] = (pending){-INFINITY, 0};
    for (uint32_t i = 0; i < tree->loose_count; i++) {
        try_operand(s, tree->loose[i]);
    }
    while (depth > 0) {
        pending next = stack[--depth];
        if (next.distance > horizon_of(s)) {
            continue;
        }
        const rg_bvh_node *node = &tree->nodes[next.node];
        _Alignas(64) float distances[BVH_WIDTH];
        slot_distances(node, s->point, distances);
        if (node->balls == node->used && s->in->op == OP_LEAST) {
            take_balls(s, node, distances);
            continue;
        }
        unsigned open = node->used & slots_at_most(distances, horizon_of(s));
        while (open & node->items) {
            int slot = nearest_slot(distances, open & node->items);
            if (!s->view && (node->balls >> slot & 1)) {
                s->found.values = with_value(s->found.values, splat(distances[slot]));
            } else {
                try_operand(s, node->children[slot]);
            }
            open &= ~(1U << slot) & slots_at_most(distances, horizon_of(s));
        }
        depth = push_nodes(stack, depth, node, distances, open);
    }
}

static __attribute__((noinline)) lowest nearest_values(const instruction *code, const instruction *in,
                                                       vec3 point, mask live) {
    lowest two = no_operands().values;
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        seeker s = {code, in, NULL, from_lane(point, lane), no_operands()};
        seek(&s);
        two = (lowest){with_lane(two.first, lane, s.found.values.first[0]),
                       with_lane(two.second, lane, s.found.values.second[0])};
    }
    return two;
}

static __attribute__((noinline)) bounded nearest_bound(const instruction *code, const instruction *in,
                                                       const outlook *view, mask from_below, mask live) {
    bounded all = {combined(in, nearest_values(code, in, view->point, live & opposite(from_below))),
                   splat(0)};
    all.end = all.value + view->ahead;
    for (unsigned lanes = distinct_lanes(live & from_below); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        outlook own = {from_lane(view->point, lane),  from_lane(view->direction, lane),
                       splat(view->ahead[lane]),      splat(view->behind[lane]),
                       splat(view->per_behind[lane]), splat(view->rounding[lane])};
        seeker s = {code, in, &own, own.point, no_operands()};
        seek(&s);
        all = (bounded){with_lane(all.value, lane, combined(in, s.found.values)[0]),
                        with_lane(all.end, lane, combined(in, s.found.ends)[0])};
    }
    return all;
}

#endif
