// A tape's value on lanes, alone or with a straight line that bounds it some way ahead.
#ifndef RG_VALUES_H
#define RG_VALUES_H

#include "crossing.h"
#include "noise.h"
#include "tape.h"

#define DECLARE_LEAF(kind, name) extern const leaf_routines EXPORTED(name, leaf, VARIANT);
#define LEAF_ROW(kind, name) [kind] = &EXPORTED(name, leaf, VARIANT),
RG_SHAPES(DECLARE_LEAF)
DECLARE_LEAF(RG_MESH, mesh)

// A sheet leaves a part of no kind in the tape.
static real no_value(const rg_shape *shape, real x, real y, real z, mask live) {
    (void)shape, (void)x, (void)y, (void)z, (void)live;
    return splat(0x1p100F);
}

static const leaf_routines NO_LEAF = {no_value, NULL};
static const leaf_routines *const LEAVES[RG_KIND_COUNT] = {[RG_NO_SHAPE] = &NO_LEAF,
                                                           RG_SHAPES(LEAF_ROW) LEAF_ROW(RG_MESH, mesh)};

INLINE vec3 turned(const turn *t, vec3 v) {
    return t->needed
               ? (vec3){dot(v, splat3(t->rows[0])), dot(v, splat3(t->rows[1])), dot(v, splat3(t->rows[2]))}
               : v;
}

INLINE vec3 turned_back(const turn *t, vec3 v) {
    return t->needed ? along(along(times(splat3(t->rows[0]), v.x), splat3(t->rows[1]), v.y),
                             splat3(t->rows[2]), v.z)
                     : v;
}

INLINE vec3 own_point(const instruction *in, vec3 point) {
    vec3 shift = splat3(in->shift);
    return along((vec3){-shift.x, -shift.y, -shift.z}, turned(&in->turn, point), splat(in->per_scale));
}

INLINE real signed_value(const instruction *in, real raw) {
    return fused(raw, splat(in->sign), splat(in->add));
}

INLINE real leaf_value(const instruction *in, vec3 point, mask live) {
    vec3 p = own_point(in, point);
    // The commonest part is worth sparing a call.
    real own = in->shape.kind == RG_SPHERE ? ball_value(p, splat(in->shape.as.sphere.radius))
                                           : LEAVES[in->shape.kind]->value(&in->shape, p.x, p.y, p.z, live);
    return own * in->amount;
}

// The two least of some values.
typedef struct lowest {
    real first, second;
} lowest;

INLINE lowest with_value(lowest so_far, real value) {
    return (lowest){lesser(value, so_far.first), lesser(greater(value, so_far.first), so_far.second)};
}

// How much of the radius the two overlap by, from 0 to 1.
INLINE real blend_share(const instruction *in, lowest two) {
    return greater(1.0F - (two.second - two.first) * (1 / in->amount), splat(0));
}

INLINE real combined(const instruction *in, lowest two) {
    if (in->op == OP_LEAST) {
        return two.first;
    }
    real share = blend_share(in, two);
    return fused(share * share, splat(-0.25F * in->amount), two.first);
}

// What is asked of a bound: the line from the value here to its `end`, a distance `ahead` along the unit
// direction, lies below the value all the way in the lanes of `from_below`, and above it in the others.
typedef struct outlook {
    vec3 point, direction;
    real ahead, behind; // A convex value's slope is taken over the length behind.
    real per_behind;
    real rounding; // Of the difference of two values.
} outlook;

typedef struct bounded {
    real value, end;
} bounded;

// A convex value stays above the line through it and the value behind.
INLINE real convex_end(real value, real behind, const outlook *view) {
    return greater(fused(value - behind - view->rounding, view->ahead * view->per_behind, value),
                   value - view->ahead);
}

// The operands of a union so far: the two least values with their ends, and the two least ends.
typedef struct gathering {
    lowest values, their_ends, ends;
} gathering;

INLINE gathering no_operands(void) {
    lowest none = {splat(0x1p126F), splat(0x1p127F)};
    return (gathering){none, none, none};
}

INLINE void gather(gathering *g, bounded operand) {
    mask first = below(operand.value, g->values.first);
    g->their_ends.second =
        choose(first, g->their_ends.first,
               choose(below(operand.value, g->values.second), operand.end, g->their_ends.second));
    g->their_ends.first = choose(first, operand.end, g->their_ends.first);
    g->values = with_value(g->values, operand.value);
    g->ends = with_value(g->ends, operand.end);
}

static real tape_value(const instruction *code, uint32_t at, real x, real y, real z, mask live);
static bounded tape_bound(const instruction *code, uint32_t at, const outlook *view, mask from_below,
                          mask live);

INLINE real operand_value(const instruction *code, uint32_t at, vec3 p, mask live) {
    return code[at].op == OP_LEAF ? signed_value(&code[at], leaf_value(&code[at], p, live))
                                  : tape_value(code, at, p.x, p.y, p.z, live);
}

#include "nearest.h"

INLINE real noise_value(const instruction *in, vec3 point) {
    vec3 p = times(own_point(in, point), splat(in->vector.x));
    real sum = splat(0);
    float amplitude = in->vector.y * in->amount;
    for (int octave = 0; octave < (int)in->vector.z; octave++) {
        sum = fused(perlin(p), splat(amplitude), sum);
        p = times(p, splat(2));
        amplitude *= 0.5F;
    }
    return sum;
}

INLINE real custom_value(const instruction *in, vec3 point, mask live) {
    vec3 p = own_point(in, point);
    real value = splat(0);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        value = with_lane(value, lane,
                          in->custom->value((float[]){p.x[lane], p.y[lane], p.z[lane]}, in->custom->context));
    }
    return value * in->amount;
}

INLINE vec3 pulled_together(const instruction *in, vec3 point) {
    vec3 p = own_point(in, point);
    vec3 reach = splat3(in->vector);
    vec3 within_reach = {clamp(p.x, -reach.x, reach.x), clamp(p.y, -reach.y, reach.y),
                         clamp(p.z, -reach.z, reach.z)};
    return along(point, turned_back(&in->turn, within_reach), splat(-in->amount));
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
            raw = fused(operand_value(code, i, p, live), splat(in->amount), raw);
        }
    } else if (in->op == OP_SHELL || in->op == OP_ELONGATE) {
        raw = operand_value(code, at + 1, in->op == OP_ELONGATE ? pulled_together(in, p) : p, live);
        raw = in->op == OP_SHELL ? magnitude(raw) : raw;
    } else {
        raw = in->op == OP_LEAF    ? leaf_value(in, p, live)
              : in->op == OP_NOISE ? noise_value(in, p)
                                   : custom_value(in, p, live);
    }
    return signed_value(in, raw);
}

// No distance changes faster than the ray moves.
INLINE real steepest_end(real value, const outlook *view, mask from_below) {
    return value + choose(from_below, -view->ahead, view->ahead);
}

// A ball's value lies above its tangent, and below that plus a parabola.
INLINE bounded ball_bound(const instruction *in, const outlook *view, mask from_below) {
    vec3 p = own_point(in, view->point);
    real from_centre = root(dot(p, p));
    real value = (from_centre - in->shape.as.sphere.radius) * in->amount;
    real bend = choose(from_below, splat(0), view->ahead * (0.5F * in->per_scale));
    real slope = (dot(p, turned(&in->turn, view->direction)) + bend) / from_centre;
    slope = choose(from_below, greater(slope - 0x1p-21F, splat(-1)), lesser(slope + 0x1p-21F, splat(1)));
    return (bounded){value, fused(slope, view->ahead, value)};
}

// A convex value lies below its chord ahead, and above its chord behind, extended.
INLINE bounded leaf_bound(const instruction *in, const outlook *view, mask from_below, mask live) {
    if (in->shape.kind == RG_SPHERE) {
        return ball_bound(in, view, from_below);
    }
    real value = leaf_value(in, view->point, live);
    if (in->shape.kind == RG_MESH) {
        return (bounded){value, steepest_end(value, view, from_below)};
    }
    real other = leaf_value(
        in, along(view->point, view->direction, choose(from_below, -view->behind, view->ahead)), live);
    real lower = convex_end(value, other, view);
    real upper = other;
    if (LEAVES[in->shape.kind]->convex_reach) {
        vec3 p = own_point(in, view->point);
        real reach = LEAVES[in->shape.kind]->convex_reach(&in->shape, p.x, p.y, p.z) * in->amount;
        mask near = at_most(greater(view->ahead, view->behind), reach);
        lower =
            choose(near, lower - view->ahead * (view->ahead + view->behind) * 0.5F / reach, splat(-INFINITY));
        upper = splat(INFINITY);
    }
    return (bounded){
        value, choose(from_below, greater(lower, value - view->ahead), lesser(upper, value + view->ahead))};
}

INLINE mask as_signed(const instruction *in, mask from_below) {
    return in->sign < 0 ? opposite(from_below) : from_below;
}

INLINE bounded signed_bound(const instruction *in, bounded raw) {
    return (bounded){signed_value(in, raw.value), signed_value(in, raw.end)};
}

INLINE bounded operand_bound(const instruction *code, uint32_t at, const outlook *view, mask from_below,
                             mask live) {
    const instruction *in = &code[at];
    return in->op == OP_LEAF ? signed_bound(in, leaf_bound(in, view, as_signed(in, from_below), live))
                             : tape_bound(code, at, view, from_below, live);
}

// A union or a blend is concave in its operands. So it lies above the chord to what their lower ends give,
// and below its tangent here.
INLINE bounded union_bound(const instruction *code, uint32_t at, const outlook *view, mask from_below,
                           mask live) {
    const instruction *in = &code[at];
    gathering g = no_operands();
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
        rise = choose(below(splat(0), share),
                      fused(share * 0.5F, g.their_ends.second - g.values.second - rise, rise), rise);
    }
    return (bounded){value, choose(from_below, combined(in, g.ends), value + rise)};
}

static bounded tape_bound(const instruction *code, uint32_t at, const outlook *view, mask from_below,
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
            raw = (bounded){fused(term.value, splat(in->amount), raw.value),
                            fused(term.end, splat(in->amount), raw.end)};
        }
    } else if (in->op == OP_SHELL) {
        // |f| is no less than f or -f, whichever it is here.
        mask positive = opposite(sign_set(operand_value(code, at + 1, view->point, live)));
        bounded wall = operand_bound(code, at + 1, view, positive, live);
        raw = (bounded){magnitude(wall.value), choose(raw_from_below, choose(positive, wall.end, -wall.end),
                                                      magnitude(wall.value) + view->ahead)};
    } else {
        real value = operand_value(code, at, view->point, live);
        return (bounded){value, steepest_end(value, view, from_below)};
    }
    return signed_bound(in, raw);
}

#endif
