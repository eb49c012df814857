#include "common.h"

float textbook_infinite_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube side;
    bool meets = tube_roots(shape->infinite_cylinder.point, shape->infinite_cylinder.axis,
                            shape->infinite_cylinder.radius, ray, &side);
    return meets ? nearer_root(side.t0, side.t1, ray) : INFINITY;
}

static inline float infinite_cylinder_value(const rg_shape *shape, rg_vec3 p) {
    return length(cross(minus(p, shape->as.infinite_cylinder.point), shape->prepared.axial.frame[2])) -
           shape->as.infinite_cylinder.radius;
}

DEFINE_TEXTBOOK_MARCH(infinite_cylinder_value)

static void describe_infinite_cylinder(shape_info *s) {
    double radius = s->shape.as.infinite_cylinder.radius;
    s->centre = v3_from(s->shape.as.infinite_cylinder.point);
    set_axis(s, v3_from(s->shape.as.infinite_cylinder.axis));
    s->is_degenerate = has_odd_length(s->shape.as.infinite_cylinder.axis);
    s->half = (v3){radius, radius, radius};
}

static void invent_infinite_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    shape->infinite_cylinder.point = v3_rounded(plan->centre);
    shape->infinite_cylinder.axis = draft_direction(plan, d);
    shape->infinite_cylinder.radius = (float)plan->half;
}

// Some surface points lie a long way from the point that defines the axis.
SPACE_OP surface_point point_on_infinite_cylinder(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    double farther = one_in(d, 4) ? any_magnitude(d, 1, 1000) : 1;
    return point_on_side(s->half.x, s->half.z * farther, d);
}

DEFINE_DRAW_POINTS(point_on_infinite_cylinder)

const shape_entry infinite_cylinder_entry = {
    .stream = 4,
    .standard.infinite_cylinder = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 1},
    .weak = ALONG_AXIS,
    .describe = describe_infinite_cylinder,
    .invent = invent_infinite_cylinder,
    .draw_points = draw_points,
    .march = march_by_value,
};
