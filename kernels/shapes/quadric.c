// The general quadric. It is turned into its principal axes about (0, 0, 0), and quadratic.h solves it there.
//
// Error budget, a first-order estimate in u L: up to 4 for the change of frame, 2 for the base, up to 6 for
// the quadratic and 2 for t. It takes nothing of what the bound allows the coefficients.
//
// Worst error seen: 2.49, for the shape with the numbers -0x1.3ca38p+5, 0x1.a03d7ap+2, 0x1.089bdp+5,
// -0x1.cb5916p+3, -0x1.07ee4ap+5, 0x1.34d818p+6, 0x1.853f7ep+4, 0x1.e3a1c6p+4, 0x1.df1f28p+2, -0x1.c6141p+0
// and the ray 0x1.1eb8ecp-1, 0x1.7a3658p+1, 0x1.bc2cb8p-1, -0x1.12cb24p-3, -0x1.e17f94p-1, -0x1.3fe62cp-2,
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

typedef struct axis_terms {
    wide3 direction;
    double square, linear, centre;
} axis_terms;

static void set_terms(rg_prepared_quadric *made, const eigensystem *axes, const double linear[3],
                      double offset, double factor) {
    axis_terms t[3];
    for (int i = 0; i < 3; i++) {
        axis_terms next = {axes->vectors[i], axes->values[i] * factor, linear[i] * factor,
                           axes->values[i] != 0 ? -linear[i] / axes->values[i] : INFINITY};
        int at = i;
        for (; at > 0 && fabs(t[at - 1].centre) > fabs(next.centre); at--) {
            t[at] = t[at - 1];
        }
        t[at] = next;
    }
    offset *= factor;
    made->offsets[0] = (float)offset;
    for (int i = 0; i < 3; i++) {
        made->frame[i] = narrowed(t[i].direction);
        offset += isfinite(t[i].centre) ? t[i].linear * t[i].centre : 0;
        made->offsets[i + 1] = (float)offset;
    }
    made->squares = narrowed((wide3){t[0].square, t[1].square, t[2].square});
    made->linear = narrowed((wide3){t[0].linear, t[1].linear, t[2].linear});
    made->centre = narrowed((wide3){t[0].centre, t[1].centre, t[2].centre});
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
    set_terms(made, &axes, linear, n[9], factor);
    made->bend = (float)(bend * factor);
    made->size = (float)fmax(rg_norm(gradient) * factor, sqrt(fabs(n[9] * factor)));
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
    const rg_prepared *own = &shape->prepared;
    return (diagonal_quadric){splat3(own->quadric.squares),
                              times(splat3(own->quadric.linear), shrink),
                              own->quadric.offsets[0] * shrink * shrink,
                              true,
                              times(splat3(own->quadric.centre), shrink),
                              {own->quadric.offsets[1] * shrink * shrink,
                               own->quadric.offsets[2] * shrink * shrink,
                               own->quadric.offsets[3] * shrink * shrink}};
}

// A line in the principal axes, whose direction is multiplied by a power of two that brings its length
// near 1.
typedef struct principal_line {
    vec3 origin, direction;
    real shrink;
} principal_line;

INLINE principal_line line_in_axes(const rg_shape *shape, vec3 origin, vec3 direction) {
    real shrink = rough_inverse_root(dot(direction, direction));
    return (principal_line){into_principal_axes(shape, origin),
                            times(into_principal_axes(shape, direction), shrink), shrink};
}

INLINE solid_chord chord_of(const rg_shape *shape, const principal_line *line, quadric_roots roots) {
    span everywhere = {splat(-INFINITY), splat(INFINITY)};
    return (solid_chord){select_span(roots.exist,
                                     stretched((span){roots.entry.t, roots.exit.t}, line->shrink),
                                     select_span(roots.is_negative, everywhere, nowhere())),
                         roots.exist & roots.is_concave, from_principal_axes(shape, roots.entry.rise),
                         from_principal_axes(shape, roots.exit.rise)};
}

// Near an apex at (0, 0, 0), F would underflow. Where this is under 1, the points are divided by it first.
INLINE real smallness(const rg_shape *shape, vec3 origin) {
    return vmax(largest_component(origin), splat(shape->prepared.quadric.size)) * 0x1p26F;
}

INLINE solid_chord solve(const rg_shape *shape, vec3 origin, vec3 direction) {
    real grow = rough_inverse(vmin(smallness(shape, origin), splat(1)));
    diagonal_quadric q = shrunk_quadric(shape, grow);
    principal_line line = line_in_axes(shape, times(origin, grow), direction);
    solid_chord through = chord_of(shape, &line, cross_quadric(&q, line.origin, line.direction));
    through.inside = stretched(through.inside, rough_inverse(grow));
    return through;
}

// The same in stages, which leave out the growing as nearly no ray needs it.
typedef struct staged {
    principal_line line;
    base_point base;
    quadric_roots from_base;
} staged;

enum { EARLY_STAGES = 2 };

INLINE void early_stage(const rg_shape *shape, ray_lanes ray, int stage, staged *s) {
    diagonal_quadric q = shrunk_quadric(shape, splat(1));
    if (stage == 0) {
        s->line = line_in_axes(shape, ray.origin, ray.direction);
        s->base = least_gradient(&q, s->line.origin, s->line.direction);
    } else {
        s->from_base = roots_from(&q, s->base.t, s->base.point, s->line.direction);
    }
}

INLINE crossing last_stage(const rg_shape *shape, ray_lanes ray, const staged *s) {
    if (__builtin_expect(any(below(smallness(shape, ray.origin), splat(1))), false)) {
        return first_crossing(solve(shape, ray.origin, ray.direction), ray);
    }
    diagonal_quadric q = shrunk_quadric(shape, splat(1));
    quadric_roots roots = with_near_roots(&q, s->line.origin, s->line.direction, s->base, s->from_base);
    return first_crossing(chord_of(shape, &s->line, roots), ray);
}

// Within a distance s, F changes by at most |gradient| s + bend s^2. This is the s at which that is |F|: a
// bound on the distance, as Gabriel Taubin gives it.
INLINE real value(const rg_shape *shape, vec3 point) {
    real shrink = shrink_if_far(point);
    diagonal_quadric q = shrunk_quadric(shape, shrink);
    vec3 y = into_principal_axes(shape, times(point, shrink));
    quadric_sample there = sample_at(&q, y);
    real level = there.level;
    real rise2 = dot(there.rise, there.rise);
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
#define IS_STAGED 1
#define IS_CONCAVE 1
#include "queries/shape_template.h"
