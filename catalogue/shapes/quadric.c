#include "common.h"

// Half the gradient of the quadratic part.
static inline rg_vec3 bent(const float n[10], rg_vec3 v) {
    return (rg_vec3){n[0] * v.x + 0.5F * (n[3] * v.y + n[5] * v.z),
                     n[1] * v.y + 0.5F * (n[3] * v.x + n[4] * v.z),
                     n[2] * v.z + 0.5F * (n[5] * v.x + n[4] * v.y)};
}

float textbook_quadric(const rg_definition *shape, const rg_ray *ray) {
    const float *n = shape->quadric.coefficients;
    rg_vec3 linear = {n[6], n[7], n[8]};
    rg_vec3 at_origin = bent(n, ray->origin);
    float t[2];
    bool found = solve_quadratic(dot(bent(n, ray->direction), ray->direction),
                                 2 * dot(at_origin, ray->direction) + dot(linear, ray->direction),
                                 dot(at_origin, ray->origin) + dot(linear, ray->origin) + n[9], t);
    return found ? nearer_root(smaller(t[0], t[1]), larger(t[0], t[1]), ray) : INFINITY;
}

static inline float quadric_value(const rg_shape *shape, rg_vec3 p) {
    const float *n = shape->as.quadric.coefficients;
    rg_vec3 linear = {n[6], n[7], n[8]};
    float level = dot(bent(n, p), p) + dot(linear, p) + n[9];
    float rise = length(along(bent(n, p), linear, 0.5F));
    float bend =
        sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + 0.5F * (n[3] * n[3] + n[4] * n[4] + n[5] * n[5]));
    return level / (rise + sqrtf(rise * rise + bend * fabsf(level)));
}

DEFINE_TEXTBOOK_MARCH(quadric_value)

// In its principal axes: the sum of squares y^2 + 2 linear y, plus the offset.
typedef struct polynomial {
    v3 squares, linear;
    double offset;
} polynomial;

static polynomial measured_from(const shape_info *s, v3 point) {
    const rg_prepared_quadric *q = &s->shape.prepared.quadric;
    polynomial p = {v3_from(q->squares), v3_from(q->linear), q->offsets[0]};
    double reach = 2 * v3_length(point);
    for (int i = 0; i < 3 && fabs(v3_at(v3_from(q->centre), i)) < reach; i++) {
        point = v3_along(point, v3_axis(i), -v3_at(v3_from(q->centre), i));
        p.linear = v3_along(p.linear, v3_axis(i), -v3_at(p.linear, i));
        p.offset = q->offsets[i + 1];
    }
    v3 rise = v3_add(p.linear, v3_each_times(p.squares, point));
    return (polynomial){p.squares, rise, p.offset + v3_dot(v3_add(rise, p.linear), point)};
}

// The window is about its centre or its vertex. Rounding the coefficients leaves a trace of a square where
// there was none, and of a waist on a cone, which are not taken for its shape.
static void describe_quadric(shape_info *s) {
    polynomial p = measured_from(s, (v3){0});
    double bend = s->shape.prepared.quadric.bend;
    v3 centre = {0};
    v3 slope = {0};
    for (int i = 0; i < 3; i++) {
        s->axes[i] = v3_from(s->shape.prepared.quadric.frame[i]);
        bool is_flat = fabs(v3_at(p.squares, i)) <= 0x1p-22 * bend;
        centre = v3_along(centre, v3_axis(i), is_flat ? 0 : -v3_at(p.linear, i) / v3_at(p.squares, i));
        slope = v3_along(slope, v3_axis(i), is_flat ? v3_at(p.linear, i) : 0);
    }
    double level = measured_from(s, centre).offset;
    double radius = bend > 0 ? sqrt(fabs(level) / bend) : 0;
    if (v3_length(slope) > 0x1p-18 * bend * v3_length(centre)) {
        centre = v3_along(centre, slope, -level / (2 * v3_dot(slope, slope)));
        radius = bend > 0 ? 2 * v3_length(slope) / bend : 0;
    }
    radius = radius > 0x1p-10 * v3_length(centre) ? radius : v3_length(centre) / 4;
    radius = radius > 0 ? radius : 1;
    double halves[3];
    for (int i = 0; i < 3; i++) {
        double square = fabs(v3_at(p.squares, i));
        halves[i] = 1.25 * radius * (square > 0x1p-22 * bend ? sqrt(bend / square) : 1);
        s->centre = v3_along(s->centre, s->axes[i], v3_at(centre, i));
    }
    s->half = (v3){halves[0], halves[1], halves[2]};
}

// Each is the sum of squares (x / a)^2, (y / b)^2 and (z / c)^2, a term in z / c, and an offset.
static const polynomial KINDS[] = {
    {{1, 1, 1}, .offset = -1},                             // An ellipsoid,
    {{1, 1, -1}, .offset = -1},                            // hyperboloids of one sheet and of two,
    {{1, 1, -1}, .offset = 1},  {{1, 1, 0}, {0, 0, -0.5}}, // a paraboloid, a saddle,
    {{1, -1, 0}, {0, 0, -0.5}}, {{1, 1, -1}},              // a cone,
    {{1, 1, 0}, .offset = -1},                             // three cylinders,
    {{1, -1, 0}, .offset = -1}, {{1, 0, 0}, {0, 0, -0.5}},
    {{0, 0, 1}, .offset = -1}, // two planes, and one.
    {.linear = {0, 0, 0.5}},
};

static void invent_quadric(rg_definition *shape, const draft *plan, rng *d) {
    const polynomial *kind = &KINDS[one_of(d, sizeof KINDS / sizeof *KINDS)];
    // The squares hold the square of a ratio, and a ratio under 2^-10 would be lost among them.
    bool is_round = one_in(d, 2);
    const double shares[] = {1, is_round ? 1 : fmax(second_ratio(plan, d), 0x1p-10),
                             one_in(d, 3) ? 1 : fmax(plan->ratio, 0x1p-10)};
    double factor = either_sign(d) * plan->half * plan->half *
                    (plan->tidy || one_in(d, 2) ? 1 : any_magnitude(d, 0x1p-8, 0x1p8));
    double n[10] = {[9] = kind->offset};
    for (int i = 0; i < 3; i++) {
        v3 w = v3_scaled(plan->axes[i], 1 / (shares[i] * plan->half / 1.25));
        double at_centre = v3_dot(w, plan->centre);
        double square = v3_at(kind->squares, i);
        double linear = 2 * v3_at(kind->linear, i);
        for (int k = 0; k < 3; k++) {
            n[k] += square * v3_at(w, k) * v3_at(w, k);
            n[3 + k] += 2 * square * v3_at(w, k) * v3_at(w, (k + 1) % 3);
            n[6 + k] += (linear - 2 * square * at_centre) * v3_at(w, k);
        }
        n[9] += (square * at_centre - linear) * at_centre;
    }
    for (int i = 0; i < 10; i++) {
        shape->quadric.coefficients[i] = (float)(n[i] * factor);
    }
}

static v3 rise_at(const polynomial *p, v3 point) {
    return v3_add(p->linear, v3_each_times(p->squares, point));
}

// The root nearest to the line's origin, or NaN.
static double nearest_root(const polynomial *p, v3 origin, v3 direction) {
    double b = v3_dot(rise_at(p, origin), direction);
    double c = p->offset + v3_dot(v3_add(rise_at(p, origin), p->linear), origin);
    return -c / (b + copysign(sqrt(b * b - v3_dot(v3_each_times(p->squares, direction), direction) * c), b));
}

// Where lines through the window meet it. An apex or a vertex lies on a line along an axis through the
// centre.
static v3 point_of_quadric(const shape_info *s, const polynomial *p, rng *d, bool on_edge) {
    enum { TRIES = 16 };
    for (int tries = 0; tries < TRIES; tries++) {
        bool is_axial = on_edge && tries < TRIES / 4;
        v3 direction = v3_each_times(is_axial ? v3_axis(one_of(d, 3)) : on_sphere(d), s->half);
        v3 origin = is_axial ? v3_scaled(direction, uniform(d, -1, 1)) : v3_each_times(in_cube(d), s->half);
        double t = nearest_root(p, origin, direction);
        if (fabs(t) <= 2) {
            return v3_along(origin, direction, t);
        }
    }
    return (v3){0};
}

static void draw_points(const shape_info *s, rng *d, bool on_edge, surface_point *points) {
    polynomial p = measured_from(s, in_own_axes(s, s->centre));
    for (int lane = 0; lane < WIDTH; lane++) {
        v3 point = point_of_quadric(s, &p, d, on_edge);
        v3 normal = v3_unit(rise_at(&p, point));
        double curvature = v3_dot(v3_each_times(p.squares, normal), normal);
        double depth =
            curvature > 0 ? fmin(v3_length(rise_at(&p, point)) / curvature, s->size / 4) : s->thinnest / 4;
        set_lane(&points->point, lane, point);
        set_lane(&points->normal, lane, normal);
        set_lane(&points->inner, lane, v3_along(point, normal, -depth));
    }
}

static v3 draw_asymptote(const shape_info *s, rng *d) {
    v3 squares = v3_from(s->shape.prepared.quadric.squares);
    v3 any = one_in(d, 2) ? on_sphere(d) : (v3){one_in(d, 2), either_sign(d), one_in(d, 2)};
    v3 rising = {squares.x > 0 ? any.x : 0, squares.y > 0 ? any.y : 0, squares.z > 0 ? any.z : 0};
    v3 falling = {squares.x < 0 ? any.x : 0, squares.y < 0 ? any.y : 0, squares.z < 0 ? any.z : 0};
    double rise = v3_dot(v3_each_times(squares, rising), rising);
    double fall = -v3_dot(v3_each_times(squares, falling), falling);
    if (rise > 0 && fall > 0) {
        return v3_unit(v3_along(rising, falling, sqrt(rise / fall)));
    }
    int flattest = fabs(squares.x) < fabs(squares.y) ? 0 : 1;
    return v3_axis(fabs(v3_at(squares, flattest)) < fabs(squares.z) ? flattest : 2);
}

// A hyperboloid of one sheet.
const shape_entry quadric_entry = {
    .stream = 17,
    .standard.quadric = {{1, 0.75F, -0.5F, 0.25F, 0.5F, -0.25F, 0.125F, 0, -0.125F, -0.5F}},
    .has_edges = true,
    .cannot_degenerate = true,
    .has_loose_size = true,
    .describe = describe_quadric,
    .invent = invent_quadric,
    .draw_points = draw_points,
    .draw_asymptote = draw_asymptote,
    .march = march_by_value,
};
