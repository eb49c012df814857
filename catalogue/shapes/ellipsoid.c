#include "common.h"

static inline rg_vec3 over(rg_vec3 v, rg_vec3 radii) {
    return (rg_vec3){v.x / radii.x, v.y / radii.y, v.z / radii.z};
}

float textbook_ellipsoid(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 o = over(minus(ray->origin, shape->ellipsoid.centre), shape->ellipsoid.radii);
    rg_vec3 d = over(ray->direction, shape->ellipsoid.radii);
    float t[2];
    return solve_quadratic(dot(d, d), 2 * dot(o, d), dot(o, o) - 1, t) ? nearer_root(t[0], t[1], ray)
                                                                       : INFINITY;
}

// The usual first-order estimate outside. That would overshoot inside, where the least radius gives a bound.
static inline float ellipsoid_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 in_ball = over(minus(p, shape->as.ellipsoid.centre), shape->as.ellipsoid.radii);
    rg_vec3 radii = shape->as.ellipsoid.radii;
    float k = length(in_ball);
    return (k - 1) * (k < 1 ? smaller(radii.x, smaller(radii.y, radii.z)) : k / length(over(in_ball, radii)));
}

DEFINE_TEXTBOOK_MARCH(ellipsoid_value)

static void describe_ellipsoid(shape_info *s) {
    s->centre = v3_from(s->shape.as.ellipsoid.centre);
    s->half = v3_from(s->shape.as.ellipsoid.radii);
}

// An egg, a pancake or a needle.
static void invent_ellipsoid(rg_definition *shape, const draft *plan, rng *d) {
    const double shares[] = {1, fmax(second_ratio(plan, d), 0x1p-28), fmax(plan->ratio, 0x1p-28)};
    int first = one_of(d, 3);
    shape->ellipsoid.centre = v3_rounded(plan->centre);
    shape->ellipsoid.radii = v3_rounded(
        v3_scaled((v3){shares[first], shares[(first + 1) % 3], shares[(first + 2) % 3]}, plan->half));
}

// Normals that are spread evenly crowd on a pancake's rim and a needle's tips.
SPACE_OP surface_point point_on_ellipsoid(const shape_info *s, rng *d, bool on_edge) {
    w3 radii = w3_from(s->half);
    w3 on_ball = sphere_points(d);
    on_ball = on_edge ? w3_unit(w3_each_times(on_ball, radii)) : on_ball;
    w3 normal = w3_each_times(on_ball, w3_from((v3){1 / s->half.x, 1 / s->half.y, 1 / s->half.z}));
    return (surface_point){.point = w3_each_times(on_ball, radii), .normal = w3_unit(normal)};
}

DEFINE_DRAW_POINTS(point_on_ellipsoid)

const shape_entry ellipsoid_entry = {
    .stream = 16,
    .standard.ellipsoid = {{0, 0, 0}, {1, 0.75F, 0.5F}},
    .has_edges = true,
    .describe = describe_ellipsoid,
    .invent = invent_ellipsoid,
    .draw_points = draw_points,
    .march = march_by_value,
};
