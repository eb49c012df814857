// The general quadric. It is turned into its principal axes about (0, 0, 0), and quadratic.h solves it there.
//
// Error budget, a first-order estimate in u L: up to 4 for the change of frame, 2 for the base, up to 4 for
// the quadratic and 2 for t. It takes nothing of what the bound allows the coefficients.
//
// Worst error seen: 2.34, for the shape with the numbers 0x1.731ff8p+0, 0x1.6ff84ep-1, 0x1.e9c7c2p-1,
// 0x1.3be90ep-1, 0x1.6e17dcp+0, -0x1.0bb222p-1, 0x1.4648b2p+2, -0x1.91e86ep+3, 0x1.9428b4p+3, 0x1.736d5p+3
// and the ray -0x1.2e312ep+4, 0x1.99bd4ep+5, -0x1.604882p+5, 0x1.131efp-2, -0x1.78427p-1, 0x1.3ed368p-1,
// 0x0p+0, inf.
#include "exact/quadratic.h"

#ifdef EXPORT_PREPARE
#include "prepare/eigen.h"

rg_shape rg_make_quadric(const float coefficients[10]) {
    rg_definition given = {0};
    memcpy(given.quadric.coefficients, coefficients, sizeof given.quadric.coefficients);
    return rg_make_shape(RG_QUADRIC, &given);
}

// Whether sign * F is negative anywhere. `noise` is what rounding may have left in each kind of term.
static bool falls_below_zero(double sign, const double squares[3], const double linear[3], double offset,
                             double noise) {
    double least = sign * offset;
    double all_terms = fabs(offset);
    double flat_squares = noise * rg_norm((wide3){squares[0], squares[1], squares[2]});
    for (int i = 0; i < 3; i++) {
        if (sign * squares[i] > flat_squares) {
            least -= linear[i] * linear[i] / fabs(squares[i]);
            all_terms += linear[i] * linear[i] / fabs(squares[i]);
        } else if (sign * squares[i] < -flat_squares ||
                   fabs(linear[i]) > noise * rg_norm((wide3){linear[0], linear[1], linear[2]})) {
            return true;
        }
    }
    return least < -0x1p-48 * all_terms;
}

static void split_in_two(const double numbers[3], double factor, rg_vec3 parts[2]) {
    fine_point fine = rg_fine_point(stretched_by((wide3){numbers[0], numbers[1], numbers[2]}, factor));
    parts[0] = fine.rounded;
    parts[1] = fine.rest;
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared_quadric *made = &shape->prepared.quadric;
    const float *n = shape->as.quadric.coefficients;
    const wide3 rows[] = {
        {n[0], n[3] / 2.0, n[5] / 2.0}, {n[3] / 2.0, n[1], n[4] / 2.0}, {n[5] / 2.0, n[4] / 2.0, n[2]}};
    wide3 gradient = {n[6] / 2.0, n[7] / 2.0, n[8] / 2.0};
    double bend = rg_norm((wide3){rg_norm(rows[0]), rg_norm(rows[1]), rg_norm(rows[2])});
    if (!isfinite(bend + rg_norm(gradient) + n[9])) {
        return "the coefficients must be finite";
    }
    eigensystem axes = rg_eigensystem(rows);
    double linear[3];
    for (int i = 0; i < 3; i++) {
        made->frame[i] = narrowed(axes.vectors[i]);
        linear[i] = wide_dot(axes.vectors[i], gradient);
    }
    double noise = n[3] == 0 && n[4] == 0 && n[5] == 0 ? 0 : 0x1p-48;
    if (!falls_below_zero(1, axes.values, linear, n[9], noise) ||
        !falls_below_zero(-1, axes.values, linear, n[9], noise)) {
        return "the coefficients give an empty quadric: it must be negative somewhere and positive somewhere";
    }
    // Scaled so, no term and no square of a gradient overflows within 2^62 of (0, 0, 0).
    double factor =
        ldexp(1, -1 - ilogb(fmax(bend, fmax(0x1p-40 * rg_norm(gradient), 0x1p-100 * fabsf(n[9])))));
    split_in_two(axes.values, factor, made->squares);
    split_in_two(linear, factor, made->linear);
    made->offset = (float)(n[9] * factor);
    made->bend = (float)(bend * factor);
    return nullptr;
}
#endif

INLINE vec3 principal_axis(const rg_shape *shape, int which) {
    return splat3(shape->prepared.quadric.frame[which]);
}

INLINE vec3 into_principal_axes(const rg_shape *shape, vec3 v) {
    return (vec3){dot(v, principal_axis(shape, 0)), dot(v, principal_axis(shape, 1)),
                  dot(v, principal_axis(shape, 2))};
}

INLINE vec3 from_principal_axes(const rg_shape *shape, vec3 v) {
    return along(along(times(principal_axis(shape, 0), v.x), principal_axis(shape, 1), v.y),
                 principal_axis(shape, 2), v.z);
}

// For points that have been multiplied by a power of two.
INLINE diagonal_quadric shrunk_quadric(const rg_shape *shape, real shrink) {
    return (diagonal_quadric){splat3(shape->prepared.quadric.squares[0]),
                              times(splat3(shape->prepared.quadric.linear[0]), shrink),
                              shape->prepared.quadric.offset * shrink * shrink,
                              true,
                              splat3(shape->prepared.quadric.squares[1]),
                              times(splat3(shape->prepared.quadric.linear[1]), shrink)};
}

INLINE solid_chord solve(const rg_shape *shape, vec3 origin, vec3 direction) {
    // Near an apex at (0, 0, 0), F would underflow.
    real size = vmax(largest_component(splat3(shape->prepared.quadric.linear[0])),
                     vsqrt(vabs(splat(shape->prepared.quadric.offset))));
    real grow = rough_inverse(vmin(vmax(largest_component(origin), size) * 0x1p26F, splat(1)));
    diagonal_quadric q = shrunk_quadric(shape, grow);
    real shrink = rough_inverse_root(dot(direction, direction));
    quadric_roots roots = cross_quadric(&q, into_principal_axes(shape, times(origin, grow)),
                                        times(into_principal_axes(shape, direction), shrink));
    span everywhere = {splat(-INFINITY), splat(INFINITY)};
    return (solid_chord){
        select_span(roots.exist,
                    stretched(stretched((span){roots.entry.t, roots.exit.t}, shrink), rough_inverse(grow)),
                    select_span(roots.is_negative, everywhere, nowhere())),
        roots.exist & roots.is_concave, from_principal_axes(shape, roots.entry.rise),
        from_principal_axes(shape, roots.exit.rise)};
}

// Within a distance s, F changes by at most |gradient| s + bend s^2. This is the s at which that is |F|: a
// bound on the distance, as Gabriel Taubin gives it.
INLINE real value(const rg_shape *shape, vec3 point) {
    real shrink = shrink_if_far(point);
    diagonal_quadric q = shrunk_quadric(shape, shrink);
    vec3 y = into_principal_axes(shape, times(point, shrink));
    real level = level_at(&q, y);
    vec3 rise = rise_at(&q, y);
    real rise2 = dot(rise, rise);
    real rate = vsqrt(rise2) + vsqrt(vfma(vabs(level), splat(shape->prepared.quadric.bend), rise2));
    return level / vmax(rate, splat(0x1p-126F)) / shrink;
}

// Nothing is known of how its value bends.
INLINE real convex_reach(const rg_shape *shape, vec3 point) {
    (void)shape;
    (void)point;
    return splat(0);
}

#define SHAPE quadric
#define HAS_VALUE 1
#define HAS_SOLVE 1
#define IS_CONCAVE 1
#include "queries/shape_template.h"
