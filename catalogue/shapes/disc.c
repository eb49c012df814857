#include "common.h"

float textbook_disc(const rg_definition *shape, const rg_ray *ray) {
    return disc_hit(shape->disc.centre, shape->disc.normal, shape->disc.radius, ray);
}

static void describe_disc(shape_info *s) {
    s->centre = v3_from(s->shape.as.disc.centre);
    set_axis(s, v3_from(s->shape.as.disc.normal));
    s->is_degenerate = has_odd_length(s->shape.as.disc.normal);
    s->half = (v3){s->shape.as.disc.radius, s->shape.as.disc.radius, 0};
}

static void invent_disc(rg_definition *shape, const draft *plan, rng *d) {
    shape->disc.centre = v3_rounded(plan->centre);
    shape->disc.normal = draft_direction(plan, d);
    shape->disc.radius = (float)plan->half;
}

SPACE_OP surface_point point_on_disc(const shape_info *s, rng *d, bool on_edge) {
    w3 across = on_edge ? circle_points(d) : disc_points(d);
    w3 point = w3_scaled(across, spread(s->half.x));
    w3 normal = on_edge ? w3_unit(w3_along(across, w3_axis(2), uniforms(d, -2, 2))) : (w3){.z = signs(d)};
    return (surface_point){point, normal, point};
}

DEFINE_DRAW_POINTS(point_on_disc)

const shape_entry disc_entry = {
    .stream = 15,
    .standard.disc = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 1},
    .weak = ALONG_SURFACE,
    .has_edges = true,
    .describe = describe_disc,
    .invent = invent_disc,
    .draw_points = draw_points,
};
