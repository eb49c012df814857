#include "planes.h"

float textbook_plane(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 normal = shape->plane.normal;
    return if_in_interval(dot(minus(shape->plane.point, ray->origin), normal) / dot(ray->direction, normal),
                          ray);
}

static inline float plane_value(const rg_shape *shape, rg_vec3 p) {
    return dot(minus(p, shape->as.plane.point), shape->prepared.plane.unit_normal);
}

DEFINE_TEXTBOOK_MARCH(plane_value)

SPACE_OP surface_point point_on_plane(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 point = w3_scaled(disc_points(d), spread(s->half.x));
    return (surface_point){point, w3_axis(2), {point.x, point.y, spread(-s->half.z)}};
}

DEFINE_DRAW_POINTS(point_on_plane)

const shape_entry plane_entry = {
    .stream = 2,
    .standard.plane = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}},
    .weak = ALONG_SURFACE,
    .has_no_size = true,
    .describe = describe_plane,
    .invent = invent_plane,
    .draw_points = draw_points,
    .march = march_by_value,
};
