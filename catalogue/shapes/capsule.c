#include "cylinders.h"

float textbook_capsule(const rg_definition *shape, const rg_ray *ray) {
    return capsule_hit(shape, ray);
}

static inline float capsule_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_a = minus(p, shape->as.capsule.a);
    float height =
        smaller(larger(dot(from_a, shape->prepared.axial.frame[2]), 0), shape->prepared.axial.length);
    return length(along(from_a, shape->prepared.axial.frame[2], -height)) - shape->as.capsule.radius;
}

DEFINE_TEXTBOOK_MARCH(capsule_value)

static void describe_capsule(shape_info *s) {
    describe_cylinder(s);
    s->is_degenerate = s->half.z < s->half.x / 1024;
    s->half.z += s->half.x;
}

// A rod, or nearly a ball. A degenerate one may be a ball.
static void invent_capsule(rg_definition *shape, const draft *plan, rng *d) {
    double share = fmin(plan->ratio, 0.75);
    double radius = plan->half * (one_in(d, 4) ? fmax(1 - share, share) : share);
    if (plan->degenerate && !one_in(d, 4)) {
        radius = plan->half * (one_in(d, 2) ? 1 : 1 - any_magnitude(d, 0x1p-24, 0x1p-8));
    }
    shape->capsule.a = draft_point(plan, 0, 0, radius - plan->half);
    shape->capsule.b = draft_point(plan, 0, 0, plan->half - radius);
    shape->capsule.radius = (float)radius;
}

SPACE_OP surface_point point_on_capsule(const shape_info *s, rng *d, bool on_edge) {
    double half_length = s->half.z - s->half.x;
    if (!on_edge && one_in(d, 2)) {
        return point_on_side(s->half.x, half_length, d);
    }
    w3 normal = on_edge ? circle_points(d) : sphere_points(d);
    w3 end = {.z = half_length * (on_edge ? signs(d) : wide_sign(normal.z))};
    return (surface_point){w3_along(end, normal, spread(s->half.x)), normal, end};
}

DEFINE_DRAW_POINTS(point_on_capsule)

const shape_entry capsule_entry = {
    .stream = 6,
    .standard.capsule = {{-0.18F, -0.4F, -0.24F}, {0.18F, 0.4F, 0.24F}, 0.5F},
    .weak = ALONG_AXIS,
    .has_edges = true,
    .describe = describe_capsule,
    .invent = invent_capsule,
    .draw_points = draw_points,
    .march = march_by_value,
};
