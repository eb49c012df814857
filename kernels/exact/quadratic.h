// A line against a quadric in its principal axes: F(y) = the sum of squares y^2 + 2 linear y, plus an offset.
//
// From a base point, F is a s^2 + 2 b s + c. Rounding a and b changes F at a root by a few u of its distance
// from the base times the greater gradient, so it moves the root by a few u L if the gradient at the base is
// no greater and the base is no farther than a few L. The point where the gradient is least serves for roots
// beyond half the way to it, and the origin for the rest.
#ifndef RG_QUADRATIC_H
#define RG_QUADRATIC_H

#include "crossing.h"

typedef struct diagonal_quadric {
    vec3 squares, linear;
    real offset;
    bool has_rests; // Its terms may cancel far from the surface's own scale, so F is summed in two floats.
    vec3 squares_rest, linear_rest;
} diagonal_quadric;

typedef struct two_floats {
    real rounded, rest;
} two_floats;

// Knuth's sum, whose rest is exact.
INLINE two_floats exact_sum(real a, real b) {
    real sum = a + b;
    real of_b = sum - a;
    return (two_floats){sum, (a - (sum - of_b)) + (b - of_b)};
}

INLINE two_floats plus_axis(two_floats so_far, real y, two_floats square, two_floats linear) {
    real product = square.rounded * y;
    two_floats factor = exact_sum(product, 2.0F * linear.rounded);
    real factor_rest =
        vfma(square.rest, y, vfma(square.rounded, y, -product)) + (factor.rest + 2.0F * linear.rest);
    real term = factor.rounded * y;
    two_floats sum = exact_sum(so_far.rounded, term);
    return (two_floats){sum.rounded,
                        so_far.rest + sum.rest + vfma(factor_rest, y, vfma(factor.rounded, y, -term))};
}

INLINE vec3 each_along(vec3 from, vec3 a, vec3 b) {
    return (vec3){vfma(a.x, b.x, from.x), vfma(a.y, b.y, from.y), vfma(a.z, b.z, from.z)};
}

INLINE real level_at(const diagonal_quadric *q, vec3 y) {
    if (!q->has_rests) {
        return dot(each_along(times(q->linear, splat(2)), q->squares, y), y) + q->offset;
    }
    two_floats sum = {q->offset, splat(0)};
    sum = plus_axis(sum, y.x, (two_floats){q->squares.x, q->squares_rest.x},
                    (two_floats){q->linear.x, q->linear_rest.x});
    sum = plus_axis(sum, y.y, (two_floats){q->squares.y, q->squares_rest.y},
                    (two_floats){q->linear.y, q->linear_rest.y});
    sum = plus_axis(sum, y.z, (two_floats){q->squares.z, q->squares_rest.z},
                    (two_floats){q->linear.z, q->linear_rest.z});
    return sum.rounded + sum.rest;
}

// Half of the gradient.
INLINE vec3 rise_at(const diagonal_quadric *q, vec3 y) {
    vec3 rise = each_along(q->linear, q->squares, y);
    return q->has_rests ? minus(each_along(rise, q->squares_rest, y), negated(q->linear_rest)) : rise;
}

typedef struct quadric_root {
    real t;
    vec3 point, rise;
} quadric_root;

INLINE quadric_root select_root(mask m, quadric_root yes, quadric_root no) {
    return (quadric_root){vselect(m, yes.t, no.t), vselect3(m, yes.point, no.point),
                          vselect3(m, yes.rise, no.rise)};
}

// Where F falls through zero, and where it rises. With no roots, both are the vertex.
typedef struct quadric_roots {
    quadric_root entry, exit;
    mask exist;
    mask is_negative; // F, at the base.
    mask is_concave;  // Along the line.
} quadric_roots;

INLINE quadric_roots roots_from(const diagonal_quadric *q, real base, vec3 y, vec3 d) {
    vec3 bend = each_times(q->squares, d);
    vec3 rise = rise_at(q, y);
    real a = dot(bend, d);
    real b = dot(rise, d);
    real c = level_at(q, y);
    real discriminant = vfma(b, b, -a * c);
    mask exist = below(splat(0), discriminant);
    real sum = -b - with_sign_of(vsqrt(vmax(discriminant, splat(0))), b);
    real far = sum / a;
    real near = vselect(exist, c / sum, far);
    real enter = vselect(sign_set(b), near, far);
    real leave = vselect(sign_set(b), far, near);
    return (quadric_roots){{base + enter, along(y, d, enter), along(rise, bend, enter)},
                           {base + leave, along(y, d, leave), along(rise, bend, leave)},
                           exist,
                           below(c, splat(0)),
                           sign_set(a)};
}

// How far a root lies toward the base. One on the other side is far at 2 times the way, and not at a half.
INLINE real progress(real t, real base) {
    real toward = t * with_sign_of(splat(1), base);
    return vmax(toward, toward * -0.25F);
}

// The direction's length is near 1.
INLINE quadric_roots cross_quadric(const diagonal_quadric *q, vec3 origin, vec3 d) {
    // A second step takes the base into a wall that is thinner than the rounding of the first.
    vec3 bend = each_times(q->squares, d);
    real per_bend2 = -1.0F / dot(bend, bend);
    real first = dot(each_along(q->linear, q->squares, origin), bend) * per_bend2;
    vec3 nearer = along(origin, d, first);
    real second = dot(each_along(q->linear, q->squares, nearer), bend) * per_bend2;
    real base = first + second;
    vec3 at_base = along(nearer, d, second);
    quadric_roots found = roots_from(q, base, at_base, d);

    // At a base that is out of range, F would overflow.
    real way = vselect(below(largest_component(at_base), splat(0x1p62F)), vabs(base), splat(NAN));
    mask enters_far = at_most(way * 0.5F, progress(found.entry.t, base));
    mask leaves_far = at_most(way * 0.5F, progress(found.exit.t, base));
    if (!any(opposite(enters_far & leaves_far))) {
        return found;
    }
    // Two roots that are close together must come from one discriminant.
    quadric_roots own = roots_from(q, splat(0), origin, d);
    mask any_is_far = (enters_far & leaves_far) | at_most(way * 0.6F, progress(found.entry.t, base)) |
                      at_most(way * 0.6F, progress(found.exit.t, base));
    mask all_own = opposite(any_is_far);
    return (quadric_roots){select_root(enters_far & any_is_far, found.entry, own.entry),
                           select_root(leaves_far & any_is_far, found.exit, own.exit),
                           (any_is_far & found.exist) | (all_own & own.exist),
                           (any_is_far & found.is_negative) | (all_own & own.is_negative), own.is_concave};
}

#endif
