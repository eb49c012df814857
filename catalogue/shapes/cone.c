#include "cylinders.h"

float textbook_cone(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 axis = minus(shape->cone.base, shape->cone.apex);
    float length2 = dot(axis, axis);
    float radius = shape->cone.radius;
    return smaller(
        cone_side(shape->cone.apex, axis, length2 * length2 / (length2 + radius * radius), length2, ray),
        disc_hit(shape->cone.base, axis, radius, ray));
}

static inline float cone_value(const rg_shape *shape, rg_vec3 p) {
    meridian q = about_axis(shape, p);
    return smaller(
        distance_to_side(shape->prepared.axial.slant, q),
        length_2d(larger(q.radial - shape->as.cone.radius, 0), q.height - shape->prepared.axial.length));
}

DEFINE_TEXTBOOK_MARCH(cone_value)

// The apex is at the lower end of the last axis.
SPACE_OP surface_point point_on_cone(const shape_info *s, rng *d, bool on_edge) {
    w3 around = circle_points(d);
    w3 side = w3_unit(w3_along(w3_scaled(around, spread(2 * s->half.z)), w3_axis(2), spread(-s->half.x)));
    w3 apex = {.z = spread(-s->half.z)};
    w3 rim = w3_along(w3_scaled(apex, spread(-1)), around, spread(s->half.x));
    w3 inner = {.z = spread(s->half.z / 2)};
    wide share = uniforms(d, 0, 1);
    bool at_base = one_in(d, on_edge ? 2 : 3);
    if (on_edge) {
        return (surface_point){at_base ? rim : apex,
                               w3_unit(w3_along(side, w3_axis(2), at_base ? 2 * share : -2 * share)), inner};
    }
    return (surface_point){w3_between(rim, at_base ? w3_scaled(apex, spread(-1)) : apex, share),
                           at_base ? w3_axis(2) : side, inner};
}

DEFINE_DRAW_POINTS(point_on_cone)

const shape_entry cone_entry = {
    .stream = 9,
    .standard.cone = {{0.36F, 0.8F, 0.48F}, {-0.27F, -0.6F, -0.36F}, 0.8F},
    .has_edges = true,
    .has_singular_axis = true,
    .has_slant = true,
    .describe = describe_cylinder,
    .invent = invent_cylinder,
    .draw_points = draw_points,
    .march = march_by_value,
};
