#include "common.h"

float textbook_sphere(const rg_definition *shape, const rg_ray *ray) {
    float t0 = 0;
    float t1 = 0;
    return sphere_roots(shape->sphere.centre, shape->sphere.radius, ray, &t0, &t1) ? nearer_root(t0, t1, ray)
                                                                                   : INFINITY;
}

static inline float sphere_value(const rg_shape *shape, rg_vec3 p) {
    return length(minus(p, shape->as.sphere.centre)) - shape->as.sphere.radius;
}

DEFINE_TEXTBOOK_MARCH(sphere_value)

static void describe_sphere(shape_info *s) {
    double radius = s->shape.as.sphere.radius;
    s->centre = v3_from(s->shape.as.sphere.centre);
    s->half = (v3){radius, radius, radius};
}

static void invent_sphere(rg_definition *shape, const draft *plan, rng *d) {
    (void)d;
    shape->sphere.centre = v3_rounded(plan->centre);
    shape->sphere.radius = (float)plan->half;
}

// Each of these works in the shape's axes, from its centre.

SPACE_OP surface_point point_on_sphere(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 normal = sphere_points(d);
    return (surface_point){.point = w3_scaled(normal, spread(s->half.x)), .normal = normal};
}

DEFINE_DRAW_POINTS(point_on_sphere)

const shape_entry sphere_entry = {
    .stream = 1,
    .standard.sphere = {{0, 0, 0}, 1},
    .cannot_degenerate = true,
    .describe = describe_sphere,
    .invent = invent_sphere,
    .draw_points = draw_points,
    .march = march_by_value,
};
