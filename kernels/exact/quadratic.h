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
    // Only if its terms may cancel: see rg_prepared_quadric.
    bool has_centre;
    vec3 centre;
    real centred_offsets[3];
} diagonal_quadric;

INLINE vec3 each_along(vec3 from, vec3 a, vec3 b) {
    return (vec3){vfma(a.x, b.x, from.x), vfma(a.y, b.y, from.y), vfma(a.z, b.z, from.z)};
}

typedef struct quadric_sample {
    real level; // F,
    vec3 rise;  // and half of its gradient.
} quadric_sample;

// An axis is measured from the centre if the point is over half as far out as that is, and from 0 if not. No
// term is then much more than the gradient times the point's length, so rounding it moves the surface by a
// few u of that length.
INLINE quadric_sample sample_at(const diagonal_quadric *q, vec3 y) {
    vec3 linear = q->linear;
    real offset = q->offset;
    if (q->has_centre) {
        real reach = largest_component(y) * 2.0F;
        mask x_centred = below(vabs(q->centre.x), reach);
        mask y_centred = below(vabs(q->centre.y), reach);
        mask z_centred = below(vabs(q->centre.z), reach);
        y = (vec3){vselect(x_centred, y.x - q->centre.x, y.x), vselect(y_centred, y.y - q->centre.y, y.y),
                   vselect(z_centred, y.z - q->centre.z, y.z)};
        linear = (vec3){vselect(x_centred, splat(0), linear.x), vselect(y_centred, splat(0), linear.y),
                        vselect(z_centred, splat(0), linear.z)};
        offset = vselect(
            z_centred, q->centred_offsets[2],
            vselect(y_centred, q->centred_offsets[1], vselect(x_centred, q->centred_offsets[0], offset)));
    }
    vec3 rise = each_along(linear, q->squares, y);
    return (quadric_sample){
        vfma(rise.z + linear.z, y.z, vfma(rise.y + linear.y, y.y, vfma(rise.x + linear.x, y.x, offset))),
        rise};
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
    quadric_sample there = sample_at(q, y);
    vec3 rise = there.rise;
    real a = dot(bend, d);
    real b = dot(rise, d);
    real c = there.level;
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

typedef struct base_point {
    real t;
    vec3 point;
} base_point;

// For a direction whose length is near 1. A second step takes the base into a wall that is thinner than the
// rounding of the first.
INLINE base_point least_gradient(const diagonal_quadric *q, vec3 origin, vec3 d) {
    vec3 bend = each_times(q->squares, d);
    real per_bend2 = -1.0F / dot(bend, bend);
    real first = dot(each_along(q->linear, q->squares, origin), bend) * per_bend2;
    vec3 nearer = along(origin, d, first);
    real second = dot(each_along(q->linear, q->squares, nearer), bend) * per_bend2;
    return (base_point){first + second, along(nearer, d, second)};
}

// `found` are the roots from the base. Those that lie too near the origin for that are found again from
// there.
INLINE quadric_roots with_near_roots(const diagonal_quadric *q, vec3 origin, vec3 d, base_point from,
                                     quadric_roots found) {
    real base = from.t;
    // At a base that is out of range, F would overflow.
    real way = vselect(below(largest_component(from.point), splat(0x1p62F)), vabs(base), splat(NAN));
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

INLINE quadric_roots cross_quadric(const diagonal_quadric *q, vec3 origin, vec3 d) {
    base_point base = least_gradient(q, origin, d);
    return with_near_roots(q, origin, d, base, roots_from(q, base.t, base.point, d));
}

#endif
