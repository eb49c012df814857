// The values and bounds of instructions that have operands: all that is recursive. Part of values.h.

static real tape_value(const instruction *code, uint32_t at, real x, real y, real z, mask live);
static bounded tape_bound(const instruction *code, uint32_t at, const segment_query *view, mask from_below,
                          mask live);

INLINE real operand_value(const instruction *code, uint32_t at, vec3 p, mask live) {
    return code[at].op == OP_LEAF ? signed_value(&code[at], leaf_value(&code[at], p, live))
                                  : INNER(tape_value)(code, at, p.x, p.y, p.z, live);
}

INLINE void try_operand(seeker *s, uint32_t at) {
    mask one = below(lane_numbers(0), splat(DISTINCT_LANES == 1 ? LANES : 1));
    if (s->view) {
        gather(&s->found, INNER(tape_bound)(s->code, at, s->view, sign_set(splat(-1)), one));
    } else {
        s->found.values = with_value(s->found.values,
                                     INNER(tape_value)(s->code, at, s->point.x, s->point.y, s->point.z, one));
    }
}

INLINE void seek(seeker *s) {
    const rg_bvh *tree = FOLLOW(s->in->tree);
    pending stack[BVH_STACK];
    int depth = tree->nodes ? 1 : 0;
    stack[0] = (pending){-INFINITY, 0};
    for (uint32_t i = 0; i < tree->loose_count; i++) {
        try_operand(s, FOLLOW(tree->loose)[i]);
    }
    while (depth > 0) {
        pending next = stack[--depth];
        if (next.distance > horizon_of(s)) {
            continue;
        }
        const rg_bvh_node *node = &FOLLOW(tree->nodes)[next.node];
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
        two = (lowest){with_lane(two.first, lane, in_lane(s.found.values.first, 0)),
                       with_lane(two.second, lane, in_lane(s.found.values.second, 0))};
    }
    return two;
}

static __attribute__((noinline)) bounded nearest_bound(const instruction *code, const instruction *in,
                                                       const segment_query *view, mask from_below,
                                                       mask live) {
    bounded all = {combined(in, nearest_values(code, in, view->point, live & opposite(from_below))),
                   splat(0)};
    all.end = all.value + view->ahead;
    for (unsigned lanes = distinct_lanes(live & from_below); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        segment_query own = {from_lane(view->point, lane),   from_lane(view->direction, lane),
                             spread(view->ahead, lane),      spread(view->behind, lane),
                             spread(view->per_behind, lane), spread(view->rounding, lane)};
        seeker s = {code, in, &own, own.point, no_operands()};
        seek(&s);
        all = (bounded){with_lane(all.value, lane, in_lane(combined(in, s.found.values), 0)),
                        with_lane(all.end, lane, in_lane(combined(in, s.found.ends), 0))};
    }
    return all;
}

// Lanes that are not live may be given any value.
static real tape_value(const instruction *code, uint32_t at, real x, real y, real z, mask live) {
    const instruction *in = &code[at];
    vec3 p = {x, y, z};
    real raw = splat(0);
    if (in->op == OP_LEAST || in->op == OP_BLEND) {
        lowest two = no_operands().values;
        for (uint32_t i = at + 1; i < in->end && !in->tree; i = code[i].end) {
            two = with_value(two, operand_value(code, i, p, live));
        }
        raw = combined(in, in->tree ? nearest_values(code, in, p, live) : two);
    } else if (in->op == OP_SUM) {
        for (uint32_t i = at + 1; i < in->end; i = code[i].end) {
            raw = vfma(operand_value(code, i, p, live), splat(in->amount), raw);
        }
    } else if (in->op == OP_SHELL || in->op == OP_ELONGATE) {
        raw = operand_value(code, at + 1, in->op == OP_ELONGATE ? pulled_together(in, p) : p, live);
        raw = in->op == OP_SHELL ? vabs(raw) : raw;
    } else {
        if (in->op == OP_LEAF) {
            raw = leaf_value(in, p, live);
        } else if (in->op == OP_NOISE) {
            raw = noise_value(in, p);
        } else {
            raw = custom_value(in, own_point(in, p), live) * in->amount;
        }
    }
    return signed_value(in, raw);
}

INLINE bounded operand_bound(const instruction *code, uint32_t at, const segment_query *view, mask from_below,
                             mask live) {
    const instruction *in = &code[at];
    return in->op == OP_LEAF ? signed_bound(in, leaf_bound(in, view, as_signed(in, from_below), live))
                             : INNER(tape_bound)(code, at, view, from_below, live);
}

// A union or a blend is concave in its operands. So it lies above the chord to what their lower ends give,
// and below its tangent here.
INLINE bounded union_bound(const instruction *code, uint32_t at, const segment_query *view, mask from_below,
                           mask live) {
    const instruction *in = &code[at];
    operand_bounds g = no_operands();
    for (uint32_t i = at + 1; i < in->end && !in->tree; i = code[i].end) {
        gather(&g, operand_bound(code, i, view, from_below, live));
    }
    if (in->tree) {
        return nearest_bound(code, in, view, from_below, live);
    }
    real value = combined(in, g.values);
    real rise = g.their_ends.first - g.values.first;
    if (in->op == OP_BLEND) {
        real share = blend_share(in, g.values);
        rise = vselect(below(splat(0), share),
                       vfma(share * 0.5F, g.their_ends.second - g.values.second - rise, rise), rise);
    }
    return (bounded){value, vselect(from_below, combined(in, g.ends), value + rise)};
}

static bounded tape_bound(const instruction *code, uint32_t at, const segment_query *view, mask from_below,
                          mask live) {
    const instruction *in = &code[at];
    mask raw_from_below = as_signed(in, from_below);
    bounded raw = {splat(0), splat(0)};
    if (in->op == OP_LEAF) {
        raw = leaf_bound(in, view, raw_from_below, live);
    } else if (in->op == OP_LEAST || in->op == OP_BLEND) {
        raw = union_bound(code, at, view, raw_from_below, live);
    } else if (in->op == OP_SUM) {
        for (uint32_t i = at + 1; i < in->end; i = code[i].end) {
            bounded term = operand_bound(code, i, view, raw_from_below, live);
            raw = (bounded){vfma(term.value, splat(in->amount), raw.value),
                            vfma(term.end, splat(in->amount), raw.end)};
        }
    } else if (in->op == OP_SHELL) {
        // |f| is no less than f or -f, whichever it is here.
        mask positive = opposite(sign_set(operand_value(code, at + 1, view->point, live)));
        bounded wall = operand_bound(code, at + 1, view, positive, live);
        raw = (bounded){vabs(wall.value), vselect(raw_from_below, vselect(positive, wall.end, -wall.end),
                                                  vabs(wall.value) + view->ahead)};
    } else {
        real value = operand_value(code, at, view->point, live);
        return (bounded){value, steepest_end(value, view, from_below)};
    }
    return signed_bound(in, raw);
}
