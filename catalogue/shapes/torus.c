#include "common.h"

float textbook_torus(const rg_definition *shape, const rg_ray *ray) {
    float roots[4];
    float major = shape->torus.major;
    float minor = shape->torus.minor;
    int count = torus_roots(shape->torus.centre, (rg_vec3){0, 0, 1}, major, minor, ray, roots);
    float nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        rg_vec3 p = along(minus(ray->origin, shape->torus.centre), ray->direction, roots[i]);
        bool on_inner_sheet = minor > major && dot(p, p) < minor * minor - major * major;
        nearest = on_inner_sheet ? nearest : nearer_hit(roots[i], nearest, ray);
    }
    return nearest;
}

static inline float torus_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 q = minus(p, shape->as.torus.centre);
    return length_2d(length_2d(q.x, q.y) - shape->as.torus.major, q.z) - shape->as.torus.minor;
}

DEFINE_TEXTBOOK_MARCH(torus_value)

static void describe_torus(shape_info *s) {
    double outer = (double)s->shape.as.torus.major + s->shape.as.torus.minor;
    s->centre = v3_from(s->shape.as.torus.centre);
    s->half = (v3){outer, outer, s->shape.as.torus.minor};
    s->is_degenerate = s->shape.as.torus.minor >= s->shape.as.torus.major;
}

// A degenerate one may have lost its hole, and overlap itself.
static void invent_torus(rg_definition *shape, const draft *plan, rng *d) {
    double minor = plan->half * fmin(fmax(plan->ratio / 2, plan->degenerate ? 0 : plan->least), 0.5);
    if (plan->degenerate && !one_in(d, 4)) {
        minor = plan->half * (one_in(d, 4) ? 0.5 : 1 - any_magnitude(d, one_in(d, 2) ? 0.1 : 0x1p-22, 0.5));
    }
    shape->torus.centre = v3_rounded(plan->centre);
    shape->torus.major = (float)(plan->half - minor);
    shape->torus.minor = (float)minor;
}

SPACE_OP surface_point point_on_torus(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 outward = circle_points(d);
    w3 around = circle_points(d);
    w3 normal = w3_along(w3_scaled(outward, around.x), w3_axis(2), around.y);
    w3 core = w3_scaled(outward, spread(s->half.x - s->half.z));
    return (surface_point){w3_along(core, normal, spread(s->half.z)), normal, core};
}

DEFINE_DRAW_POINTS(point_on_torus)

const shape_entry torus_entry = {
    .stream = 8,
    .standard.torus = {{0, 0, 0}, 0.75F, 0.25F},
    .has_singular_axis = true,
    .describe = describe_torus,
    .invent = invent_torus,
    .draw_points = draw_points,
    .march = march_by_value,
};
