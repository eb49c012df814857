// A line against a torus about the z axis, by Ferrari's method in a form that is stable in binary32.
//
// With t from the closest approach to the centre, and lengths in units of the direction's, the surface is
//     X^2 = S,   X = t^2 + k,   S = s2 t^2 + 2 s1 t + s0,
// in either of two ways, for radii R and r:
//     thin:  X = |p|^2 - R^2 - r^2,   S = 4 R^2 (r^2 - z^2)
//     fat:   X = |p|^2 + R^2 - r^2,   S = 4 R^2 (x^2 + y^2)
// Rounding X moves the surface by u R^2 over the distance from the axis in the first, and over r in the
// second. So a torus takes the form that keeps this near u R. The usual one is the second, multiplied out.
//
// For v a root of the resolvent cubic, (X + v/2)^2 - (X^2 - S) is a square, (alpha t + beta)^2. Then the
// crossings are those of the parabola X with two lines, -v/2 +- (alpha t + beta). The root that is farthest
// from the other two is well conditioned, and puts crossings that are close together on the same line.
#ifndef RG_QUARTIC_H
#define RG_QUARTIC_H

#include "crossing.h"

typedef struct quartic {
    real middle;      // The given line's t at the closest approach.
    real per_length2; // Of its direction.
    real k;
    vec3 origin, direction; // From there, times 2 R.
    real minor;             // 2 R r if the torus is thin, else 0.
    real s0, s1, s2;
} quartic;

typedef struct resolvent_root {
    real v, alpha2; // alpha^2 = v + s2. Neither can be had from the other where it is the far smaller.
} resolvent_root;

typedef struct line_pair {
    real v, alpha, beta;
} line_pair;

// Here the two forms' errors are about equal.
INLINE bool is_thin(rg_radii radii) {
    return radii.minor < 0.6F * radii.major;
}

INLINE real right_side(rg_radii radii, const quartic *f, real t) {
    vec3 p = along(f->origin, f->direction, t);
    return is_thin(radii) ? vfma(-p.z, p.z, f->minor * f->minor) : vfma(p.x, p.x, p.y * p.y);
}

// The direction's length and the greater radius must be near 1.
INLINE quartic torus_quartic(rg_radii radii, vec3 origin, vec3 direction) {
    float major = radii.major;
    float minor = radii.minor;
    bool thin = is_thin(radii);
    real per_length2 = 1.0F / dot(direction, direction);
    real middle = -dot(origin, direction) * per_length2;
    vec3 closest = along(origin, direction, middle);
    // The quartic has no cubic term only if this is the closest point to its own precision.
    real drift = -dot(closest, direction) * per_length2;
    closest = along(closest, direction, drift);
    float radii_term = thin ? -(major * major + minor * minor) : (major - minor) * (major + minor);
    real k =
        vfma(closest.z, closest.z, vfma(closest.y, closest.y, vfma(closest.x, closest.x, splat(radii_term))));
    real scale = (2 * major) * per_length2;
    vec3 o = times(closest, scale);
    vec3 d = times(direction, scale);
    quartic f = {middle + drift, per_length2, k * per_length2, o, d, thin ? minor * scale : splat(0)};
    f.s0 = thin ? vfma(-o.z, o.z, f.minor * f.minor) : vfma(o.x, o.x, o.y * o.y);
    f.s1 = thin ? -o.z * d.z : vfma(o.x, d.x, o.y * d.y);
    f.s2 = thin ? -d.z * d.z : vfma(d.x, d.x, d.y * d.y);
    return f;
}

// For x^3 + p x = q.
INLINE real halley_step(real x, real p, real q) {
    real value = vfma(vfma(x, x, p), x, -q);
    real slope = vfma(3.0F * x, x, p);
    return x - value * slope / vfma(-3.0F * x, value, slope * slope);
}

// x^power to within 6%, since a number's bits are nearly linear in its logarithm.
INLINE real rough_power(real x, float power) {
    const float bits_of_one = (127 - 0.045F) * 0x1p23F; // Lowered, to centre the error.
    real bits = vfma(from_whole((real_bits)words_of(x)), splat(power), splat((1 - power) * bits_of_one));
    return real_of((real_words)whole_of(bits));
}

// The real root of x^3 + c2 x^2 + c1 x + c0 that is farthest from the mean of the three.
INLINE real outlying_root(real c2, real c1, real c0) {
    real mean = c2 * (-1.0F / 3);
    // Halley's step takes fifth powers of roots from 2^-40 to 2^8, which fit once they are 2^16 times larger.
    // A triple root is parted by the least of those.
    real p = vfma(mean, c2, c1) * 0x1p32F;
    real q = vfma(mean, vfma(2.0F * mean, mean, -c1), -c0);
    real size = vfma(vabs(q), splat(0x1p48F), splat(0x1p-72F));
    // The root's square is size^(2/3) at p = 0, and tends to -p on one side and to 0 on the other. Three
    // lines along that curve give the root to within 15%, which two cubic steps take below u.
    real at_zero = rough_power(size, 2.0F / 3);
    real square =
        vmax(vfma(splat(-0.65F), p, at_zero), vmax(vfma(splat(0.55F), at_zero, -p), 0.15F * at_zero));
    real x = halley_step(halley_step(rough_power(square, 0.5F), p, size), p, size);
    return vfma(x, with_sign_of(splat(0x1p-16F), q), mean);
}

// Crossings that bunch together make a triple root, which is found accurately only if it is near 0. It is at
// alpha = 0 if they are on a smooth part, and at v = 0 if the line meets the axis there.
INLINE resolvent_root solve_resolvent(rg_radii radii, const quartic *f) {
    real k4 = 4.0F * f->k;
    real c2 = vfma(splat(-2), f->s2, k4);
    real c1 = vfma(f->s2, f->s2 - k4, 4.0F * f->s0);
    real c0 = -4.0F * f->s1 * f->s1;
    if (is_thin(radii)) {
        real alpha2 = outlying_root(c2, c1, c0);
        return (resolvent_root){alpha2 - f->s2, alpha2};
    }
    real moment = 2.0F * vfma(f->origin.x, f->direction.y, -f->origin.y * f->direction.x);
    mask in_v = below(vabs(k4 + f->s2), vabs(c2));
    real x = outlying_root(vselect(in_v, k4 + f->s2, c2), vselect(in_v, vfma(k4, f->s2, 4.0F * f->s0), c1),
                           vselect(in_v, moment * moment, c0));
    return (resolvent_root){vselect(in_v, x, x - f->s2), vselect(in_v, x + f->s2, x)};
}

// The chord that a line cuts from the parabola, given its middle and the line's height there. The conic
// X^2 = S cuts the same chord, and cancels less where its terms are smaller than v.
INLINE span common_chord(rg_radii radii, const quartic *f, real v, real middle, real height) {
    real by_parabola = height - vfma(middle, middle, f->k);
    real by_conic = vfma(-height, height, right_side(radii, f, middle)) * (1.0F / v);
    mask conic_is_better = below(vabs(height) + vabs(by_parabola) + f->minor, vabs(v));
    real half = vsqrt(vselect(conic_is_better, by_conic, by_parabola));
    return (span){middle - half, middle + half};
}

// Where the two sheets meet on the axis, rounding can leave an end of a span up to sqrt(u) from the surface.
// Neither step that mends this can cross the surface. From inside, the end goes on through the tube's nearest
// ball, which at least halves its depth. From outside, it goes back by its distance.
INLINE real on_outer_sheet(rg_radii radii, const quartic *f, real t, float onward, mask live) {
    enum { MOST_STEPS = 12 };
    // The excess is 2 r times the distance, so this allows 4 u r.
    real allowed = 0x1p-21F * radii.minor * radii.minor * f->per_length2;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        real from_axis = vsqrt(right_side(radii, f, t));
        real excess = vfma(t, t, f->k) - from_axis;
        live &= below(allowed, vabs(excess));
        if (!any(live)) {
            break;
        }
        real past_middle = t - 0.5F * vfma(t, f->s2, f->s1) / vmax(from_axis, splat(0x1p-30F));
        real through_ball = onward * vsqrt(vfma(past_middle, past_middle, -excess)) - past_middle;
        real back = -onward * excess / (2 * radii.minor * vsqrt(f->per_length2));
        t = vselect(live, t + vselect(sign_set(excess), through_ball, back), t);
    }
    return t;
}

// The line is inside where it is in just one of the chords, either of which may be NaN.
INLINE span_pair spans_of_chords(rg_radii radii, const quartic *f, span a, span b) {
    span hull = span_hull(a, span_hull(b, nowhere()));
    span overlap = within(a, b);
    span gap = {vmin(overlap.enter, overlap.leave), vmax(overlap.enter, overlap.leave)};
    mask has_gap = neither_nan(a.enter, b.enter);
    if (radii.minor > radii.major) {
        // The quartic has an inner sheet, which is no surface. The ball X < 0 holds it and lies in the solid.
        real half = vsqrt(-f->k);
        hull = span_hull((span){-half, half}, hull);
        mask meets = at_most(hull.enter, hull.leave);
        hull = (span){on_outer_sheet(radii, f, hull.enter, -1, meets),
                      on_outer_sheet(radii, f, hull.leave, 1, meets)};
        real in_gap = 0.5F * (gap.enter + gap.leave);
        has_gap &= below(splat(0), vfma(in_gap, in_gap, f->k));
        gap = (span){on_outer_sheet(radii, f, gap.enter, 1, has_gap),
                     on_outer_sheet(radii, f, gap.leave, -1, has_gap)};
        has_gap &= below(gap.enter, gap.leave);
    }
    return (span_pair){
        {f->middle + hull.enter, f->middle + vselect(has_gap, gap.enter, hull.leave)},
        select_span(has_gap, (span){f->middle + gap.leave, f->middle + hull.leave}, nowhere())};
}

INLINE line_pair ferrari_lines(const quartic *f, resolvent_root found) {
    // alpha beta = s1. The larger of the two comes from its square and the other by division, where alpha
    // counts times the size of t. If the larger square is negative, the lines are not real.
    real v = found.v;
    real beta2 = vfma(v, vfma(splat(0.25F), v, f->k), f->s0);
    real alpha_t2 = found.alpha2 * (vabs(v) + vabs(f->k));
    mask by_alpha = below(vabs(beta2), vabs(alpha_t2));
    real larger2 = vselect(by_alpha, found.alpha2, beta2);
    real larger = vsqrt(larger2);
    real smaller = f->s1 / larger2 * larger;
    return (line_pair){v, vselect(by_alpha, larger, smaller), vselect(by_alpha, smaller, larger)};
}

INLINE span_pair quartic_spans(rg_radii radii, const quartic *f, line_pair lines) {
    real middle = 0.5F * lines.alpha;
    return spans_of_chords(radii, f,
                           common_chord(radii, f, lines.v, middle, vfma(splat(0.5F), f->s2, lines.beta)),
                           common_chord(radii, f, lines.v, -middle, vfma(splat(0.5F), f->s2, -lines.beta)));
}

INLINE span_pair torus_spans(rg_radii radii, vec3 origin, vec3 direction) {
    quartic f = torus_quartic(radii, origin, direction);
    return quartic_spans(radii, &f, ferrari_lines(&f, solve_resolvent(radii, &f)));
}

// The share of a point's x and y that lies beyond a circle about the z axis.
INLINE real share_beyond(float radius, vec3 point) {
    return 1.0F - radius / vmax(hypotenuse(point.x, point.y), splat(0x1p-60F));
}

// From the nearest point of the torus's core.
INLINE vec3 from_circle(rg_radii radii, vec3 point) {
    real share = share_beyond(radii.major, point);
    return (vec3){point.x * share, point.y * share, point.z};
}

#endif
