#include "cylinders.h"

// The root of the rim's torus at the end of the sharp cylinder where the line enters (which = 0) or leaves
// it.
static inline float rounded_cylinder_root(const rg_definition *shape, const rg_ray *ray, const tube *sharp,
                                          int which) {
    float rounding = shape->rounded_cylinder.rounding;
    float major = shape->rounded_cylinder.radius - rounding;
    rg_vec3 axis = minus(shape->rounded_cylinder.b, shape->rounded_cylinder.a);
    float per_length = 1 / length(axis);
    float t = which == 0 ? sharp->t0 : sharp->t1;
    float position = sharp->start + t * sharp->rate;
    float inset = rounding * per_length;
    rg_vec3 across =
        along(along(minus(ray->origin, shape->rounded_cylinder.a), ray->direction, t), axis, -position);
    if ((position >= inset && position <= 1 - inset) || dot(across, across) <= major * major) {
        return t;
    }
    float roots[4];
    rg_vec3 centre = along(shape->rounded_cylinder.a, axis, position < inset ? inset : 1 - inset);
    int count = torus_roots(centre, along((rg_vec3){0}, axis, per_length), major, rounding, ray, roots);
    t = which == 0 ? INFINITY : -INFINITY;
    for (int i = 0; i < count; i++) {
        t = which == 0 ? smaller(roots[i], t) : larger(roots[i], t);
    }
    return t;
}

float textbook_rounded_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube sharp;
    if (!cylinder_roots(shape, ray, &sharp)) {
        return INFINITY;
    }
    float t = rounded_cylinder_root(shape, ray, &sharp, 0);
    return if_in_interval(t > ray->tmin ? t : rounded_cylinder_root(shape, ray, &sharp, 1), ray);
}

static inline float rounded_cylinder_value(const rg_shape *shape, rg_vec3 p) {
    float rounding = shape->as.rounded_cylinder.rounding;
    meridian q = about_axis(shape, p);
    return rectangle_distance(q.radial - shape->as.cylinder.radius + rounding,
                              larger(-q.height, q.height - shape->prepared.axial.length) + rounding) -
           rounding;
}

DEFINE_TEXTBOOK_MARCH(rounded_cylinder_value)

static void invent_rounded_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    invent_cylinder(shape, plan, d);
    double length = v3_length(v3_sub(v3_from(shape->cylinder.b), v3_from(shape->cylinder.a)));
    double share = plan->tidy ? 0.5 : any_magnitude(d, 0.02, 1);
    shape->rounded_cylinder.rounding = (float)(fmin(length / 2, shape->cylinder.radius) *
                                               (plan->degenerate ? degenerate_rounding(d) : share));
}

SPACE_OP surface_point point_on_rounded_cylinder(const shape_info *s, rng *d, bool on_edge) {
    shape_info core = core_of(s, s->shape.as.rounded_cylinder.rounding);
    return moved_out(point_on_cylinder(&core, d, on_edge), s->shape.as.rounded_cylinder.rounding);
}

DEFINE_DRAW_POINTS(point_on_rounded_cylinder)

const shape_entry rounded_cylinder_entry = {
    .stream = 12,
    .standard.rounded_cylinder = {{-0.36F, -0.8F, -0.48F}, {0.36F, 0.8F, 0.48F}, 0.5F, 0.125F},
    .has_edges = true,
    .degenerates_by_rounding = true,
    .describe = describe_cylinder,
    .invent = invent_rounded_cylinder,
    .draw_points = draw_points,
    .march = march_by_value,
};
