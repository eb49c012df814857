// A tape's value on lanes, alone or with a straight line that bounds it some way ahead.
#ifndef RG_VALUES_H
#define RG_VALUES_H

#include "exact/crossing.h"
#include "links.h"
#include "noise.h"

INLINE vec3 turned(const rotation *t, vec3 v) {
    return t->needed
               ? (vec3){dot(v, splat3(t->rows[0])), dot(v, splat3(t->rows[1])), dot(v, splat3(t->rows[2]))}
               : v;
}

INLINE vec3 turned_back(const rotation *t, vec3 v) {
    return t->needed ? along(along(times(splat3(t->rows[0]), v.x), splat3(t->rows[1]), v.y),
                             splat3(t->rows[2]), v.z)
                     : v;
}

INLINE vec3 own_point(const instruction *in, vec3 point) {
    return along(negated(splat3(in->shift)), turned(&in->turn, point), splat(in->per_scale));
}

INLINE real signed_value(const instruction *in, real raw) {
    return vfma(raw, splat(in->sign), splat(in->add));
}

INLINE real leaf_value(const instruction *in, vec3 point, mask live) {
    vec3 p = own_point(in, point);
    // The commonest part is worth sparing a call.
    real own = in->shape.kind == RG_SPHERE ? ball_value(p, splat(in->shape.as.sphere.radius))
                                           : value_of_leaf(&in->shape, p, live);
    return own * in->amount;
}

// The two least of some values.
typedef struct lowest {
    real first, second;
} lowest;

INLINE lowest with_value(lowest so_far, real value) {
    return (lowest){vmin(value, so_far.first), vmin(vmax(value, so_far.first), so_far.second)};
}

// How much of the radius the two overlap by, from 0 to 1.
INLINE real blend_share(const instruction *in, lowest two) {
    return vmax(1.0F - (two.second - two.first) * (1 / in->amount), splat(0));
}

INLINE real combined(const instruction *in, lowest two) {
    if (in->op == OP_LEAST) {
        return two.first;
    }
    real share = blend_share(in, two);
    return vfma(share * share, splat(-0.25F * in->amount), two.first);
}

// What is asked of a bound: the line from the value here to its `end`, a distance `ahead` along the unit
// direction, lies below the value all the way in the lanes of `from_below`, and above it in the others.
typedef struct segment_query {
    vec3 point, direction;
    real ahead, behind; // A convex value's slope is taken over the length behind.
    real per_behind;
    real rounding; // Of the difference of two values.
} segment_query;

typedef struct bounded {
    real value, end;
} bounded;

// A convex value stays above the line through it and the value behind.
INLINE real convex_end(real value, real behind, const segment_query *view) {
    return vmax(vfma(value - behind - view->rounding, view->ahead * view->per_behind, value),
                value - view->ahead);
}

// The operands of a union so far: the two least values with their ends, and the two least ends.
typedef struct operand_bounds {
    lowest values, their_ends, ends;
} operand_bounds;

INLINE operand_bounds no_operands(void) {
    lowest none = {splat(0x1p126F), splat(0x1p127F)};
    return (operand_bounds){none, none, none};
}

INLINE void gather(operand_bounds *g, bounded operand) {
    mask first = below(operand.value, g->values.first);
    g->their_ends.second =
        vselect(first, g->their_ends.first,
                vselect(below(operand.value, g->values.second), operand.end, g->their_ends.second));
    g->their_ends.first = vselect(first, operand.end, g->their_ends.first);
    g->values = with_value(g->values, operand.value);
    g->ends = with_value(g->ends, operand.end);
}

INLINE real noise_value(const instruction *in, vec3 point) {
    vec3 p = times(own_point(in, point), splat(in->vector.x));
    real sum = splat(0);
    float amplitude = in->vector.y * in->amount;
    for (int octave = 0; octave < (int)in->vector.z; octave++) {
        sum = vfma(perlin(p), splat(amplitude), sum);
        p = times(p, splat(2));
        amplitude *= 0.5F;
    }
    return sum;
}

INLINE vec3 pulled_together(const instruction *in, vec3 point) {
    vec3 p = own_point(in, point);
    vec3 reach = splat3(in->vector);
    vec3 within_reach = {clamp(p.x, -reach.x, reach.x), clamp(p.y, -reach.y, reach.y),
                         clamp(p.z, -reach.z, reach.z)};
    return along(point, turned_back(&in->turn, within_reach), splat(-in->amount));
}

// No distance changes faster than the ray moves.
INLINE real steepest_end(real value, const segment_query *view, mask from_below) {
    return value + vselect(from_below, -view->ahead, view->ahead);
}

// A ball's value lies above its tangent, and below that plus a parabola.
INLINE bounded ball_bound(const instruction *in, const segment_query *view, mask from_below) {
    vec3 p = own_point(in, view->point);
    real from_centre = vsqrt(dot(p, p));
    real value = (from_centre - in->shape.as.sphere.radius) * in->amount;
    real bend = vselect(from_below, splat(0), view->ahead * (0.5F * in->per_scale));
    real slope = (dot(p, turned(&in->turn, view->direction)) + bend) / from_centre;
    slope = vselect(from_below, vmax(slope - 0x1p-21F, splat(-1)), vmin(slope + 0x1p-21F, splat(1)));
    return (bounded){value, vfma(slope, view->ahead, value)};
}

// A convex value lies below its chord ahead, and above its chord behind, extended.
INLINE bounded leaf_bound(const instruction *in, const segment_query *view, mask from_below, mask live) {
    if (in->shape.kind == RG_SPHERE) {
        return ball_bound(in, view, from_below);
    }
    real value = leaf_value(in, view->point, live);
    if (in->shape.kind == RG_MESH) {
        return (bounded){value, steepest_end(value, view, from_below)};
    }
    real other = leaf_value(
        in, along(view->point, view->direction, vselect(from_below, -view->behind, view->ahead)), live);
    real lower = convex_end(value, other, view);
    real upper = other;
    if (is_concave(&in->shape)) {
        real reach = convex_reach_of_leaf(&in->shape, own_point(in, view->point)) * in->amount;
        mask near = at_most(vmax(view->ahead, view->behind), reach);
        lower = vselect(near, lower - view->ahead * (view->ahead + view->behind) * 0.5F / reach,
                        splat(-INFINITY));
        upper = splat(INFINITY);
    }
    return (bounded){value,
                     vselect(from_below, vmax(lower, value - view->ahead), vmin(upper, value + view->ahead))};
}

INLINE mask as_signed(const instruction *in, mask from_below) {
    return in->sign < 0 ? opposite(from_below) : from_below;
}

INLINE bounded signed_bound(const instruction *in, bounded raw) {
    return (bounded){signed_value(in, raw.value), signed_value(in, raw.end)};
}

#include "nearest.h"
#include "operands_template.h"

#endif
