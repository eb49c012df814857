// For the shapes that begin with two ends and a radius.
#ifndef CATALOGUE_SHAPES_CYLINDERS_H
#define CATALOGUE_SHAPES_CYLINDERS_H

#include "common.h"

static inline void describe_cylinder(shape_info *s) {
    v3 a = v3_from(s->shape.as.cylinder.a);
    v3 b = v3_from(s->shape.as.cylinder.b);
    s->centre = v3_between(a, b, 0.5);
    set_axis(s, v3_sub(b, a));
    s->half = (v3){s->shape.as.cylinder.radius, s->shape.as.cylinder.radius, v3_length(v3_sub(b, a)) / 2};
}

// A rod or a disc.
static inline void invent_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    bool disc = one_in(d, 2);
    double half_length = plan->half * (disc ? plan->ratio : 1);
    shape->cylinder.a = draft_point(plan, 0, 0, -half_length);
    shape->cylinder.b = draft_point(plan, 0, 0, half_length);
    shape->cylinder.radius = (float)(plan->half * (disc ? 1 : plan->ratio));
}

SPACE_OP surface_point point_on_cylinder(const shape_info *s, rng *d, bool on_edge) {
    if (!on_edge && !one_in(d, 3)) {
        return point_on_side(s->half.x, s->half.z, d);
    }
    w3 across = disc_points(d);
    w3 end = {.z = signs(d)};
    w3 normal = on_edge ? w3_unit(w3_along(across, end, 1 - w3_length(across))) : end;
    return (surface_point){.point = w3_along(w3_scaled(end, spread(s->half.z)),
                                             on_edge ? w3_unit(across) : across, spread(s->half.x)),
                           .normal = normal};
}

#endif
