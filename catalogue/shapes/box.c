#include "boxes.h"

float textbook_box(const rg_definition *shape, const rg_ray *ray) {
    float near = -INFINITY;
    float far = INFINITY;
    clip_to_box(shape->box.min, shape->box.max, ray, &near, &far);
    return near <= far ? nearer_root(near, far, ray) : INFINITY;
}

static inline float box_value(const rg_shape *shape, rg_vec3 p) {
    return signed_box_distance(minus(shape->as.box.min, p), minus(p, shape->as.box.max));
}

DEFINE_TEXTBOOK_MARCH(box_value)

DEFINE_DRAW_POINTS(point_on_box)

const shape_entry box_entry = {
    .stream = 3,
    .standard.box = {{-1, -0.75F, -0.5F}, {1, 0.75F, 0.5F}},
    .has_edges = true,
    .fills_its_box = true,
    .describe = describe_box,
    .invent = invent_box,
    .draw_points = draw_points,
    .march = march_by_value,
};
