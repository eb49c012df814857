// For the shapes that begin with a point and a direction.
#ifndef CATALOGUE_SHAPES_PLANES_H
#define CATALOGUE_SHAPES_PLANES_H

#include "common.h"

// A plane has no size of its own: invented ones are given theirs afterwards.
static inline void describe_plane(shape_info *s) {
    s->centre = v3_from(s->shape.as.plane.point);
    set_axis(s, v3_from(s->shape.as.plane.normal));
    s->is_degenerate = has_odd_length(s->shape.as.plane.normal);
    double half = fmax(1, v3_length(s->centre) / 1024);
    s->half = (v3){half, half, half};
}

static inline void invent_plane(rg_definition *shape, const draft *plan, rng *d) {
    shape->plane.point = v3_rounded(plan->centre);
    shape->plane.normal = draft_direction(plan, d);
}

#endif
