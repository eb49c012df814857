// For the shapes that begin with two corners.
#ifndef CATALOGUE_SHAPES_BOXES_H
#define CATALOGUE_SHAPES_BOXES_H

#include "common.h"

static inline void describe_box(shape_info *s) {
    s->centre = v3_between(v3_from(s->shape.as.box.min), v3_from(s->shape.as.box.max), 0.5);
    s->half = v3_sub(v3_from(s->shape.as.box.max), s->centre);
    s->is_degenerate = (s->half.x == 0) + (s->half.y == 0) + (s->half.z == 0) > 1;
}

// A block, a plate, a rod or a rectangle with no thickness at all.
static inline void invent_box(rg_definition *shape, const draft *plan, rng *d) {
    double second = second_ratio(plan, d);
    double third = one_in(d, 8) ? 0 : plan->ratio;
    int first = one_of(d, 3);
    v3 half =
        v3_along(v3_along(v3_axis(first), v3_axis((first + 1) % 3), second), v3_axis((first + 2) % 3), third);
    shape->box.min = v3_rounded(v3_along(plan->centre, half, -plan->half));
    shape->box.max = v3_rounded(v3_along(plan->centre, half, plan->half));
}

SPACE_OP surface_point point_on_box(const shape_info *s, rng *d, bool on_edge) {
    w3 position = cube_points(d);
    w3 normal = w3_from((v3){0});
    int faces = on_edge ? 2 + one_in(d, 3) : 1;
    for (int i = 0, axis = one_of(d, 3); i < faces; i++, axis = (axis + 1) % 3) {
        wide coordinate = w3_at(position, axis);
        normal = w3_along(normal, w3_axis(axis), coordinate);
        position = w3_along(position, w3_axis(axis), wide_sign(coordinate) - coordinate);
    }
    return (surface_point){.point = w3_each_times(position, w3_from(s->half)), .normal = w3_unit(normal)};
}

#endif
