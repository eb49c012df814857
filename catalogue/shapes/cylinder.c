#include "cylinders.h"

float textbook_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube inside;
    return cylinder_roots(shape, ray, &inside) ? nearer_root(inside.t0, inside.t1, ray) : INFINITY;
}

static inline float cylinder_value(const rg_shape *shape, rg_vec3 p) {
    meridian q = about_axis(shape, p);
    return rectangle_distance(q.radial - shape->as.cylinder.radius,
                              larger(-q.height, q.height - shape->prepared.axial.length));
}

DEFINE_TEXTBOOK_MARCH(cylinder_value)

DEFINE_DRAW_POINTS(point_on_cylinder)

const shape_entry cylinder_entry = {
    .stream = 5,
    .standard.cylinder = {{-0.36F, -0.8F, -0.48F}, {0.36F, 0.8F, 0.48F}, 0.5F},
    .weak = ALONG_AXIS,
    .has_edges = true,
    .describe = describe_cylinder,
    .invent = invent_cylinder,
    .draw_points = draw_points,
    .march = march_by_value,
};
