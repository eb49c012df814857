#include "boxes.h"

// The usual test of a moving ball against a box. Where the line enters the sharp box, at `near`, tells a face
// from an edge, which is a capsule, and from a corner, which is three.
static inline float entry_t(const rg_definition *shape, const rg_ray *ray, float near) {
    const float *min = shape->numbers;
    const float *max = shape->numbers + 3;
    float radius = shape->rounded_box.radius;
    rg_vec3 point = along(ray->origin, ray->direction, near);
    const float p[] = {point.x, point.y, point.z};
    float corner[3];
    float opposite[3];
    bool beyond[3];
    for (int axis = 0; axis < 3; axis++) {
        bool upper = p[axis] > max[axis] - radius;
        beyond[axis] = upper || p[axis] < min[axis] + radius;
        corner[axis] = upper ? max[axis] - radius : min[axis] + radius;
        opposite[axis] = upper ? min[axis] + radius : max[axis] - radius;
    }
    if (beyond[0] + beyond[1] + beyond[2] <= 1) {
        return near;
    }
    rg_ray line = {ray->origin, ray->direction, -INFINITY, INFINITY};
    float nearest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (beyond[(axis + 1) % 3] && beyond[(axis + 2) % 3]) {
            rg_definition edge = {{corner[0], corner[1], corner[2], corner[0], corner[1], corner[2], radius}};
            edge.numbers[3 + axis] = opposite[axis];
            nearest = smaller(capsule_hit(&edge, &line), nearest);
        }
    }
    return nearest;
}

float textbook_rounded_box(const rg_definition *shape, const rg_ray *ray) {
    float near = -INFINITY;
    float far = INFINITY;
    clip_to_box(shape->rounded_box.min, shape->rounded_box.max, ray, &near, &far);
    float t = near <= far ? entry_t(shape, ray, near) : INFINITY;
    if (t <= ray->tmin) {
        rg_ray backward = {.origin = ray->origin, .direction = minus((rg_vec3){0}, ray->direction)};
        t = -entry_t(shape, &backward, -far);
    }
    return if_in_interval(t, ray);
}

static inline float rounded_box_value(const rg_shape *shape, rg_vec3 p) {
    float radius = shape->as.rounded_box.radius;
    rg_vec3 ones = {1, 1, 1};
    return signed_box_distance(along(minus(shape->as.box.min, p), ones, radius),
                               along(minus(p, shape->as.box.max), ones, radius)) -
           radius;
}

DEFINE_TEXTBOOK_MARCH(rounded_box_value)

static void invent_rounded_box(rg_definition *shape, const draft *plan, rng *d) {
    invent_box(shape, plan, d);
    v3 sides = v3_sub(v3_from(shape->box.max), v3_from(shape->box.min));
    double share = plan->tidy ? 0.25 : any_magnitude(d, 0.01, 0.5);
    shape->rounded_box.radius = (float)(fmin(sides.x, fmin(sides.y, sides.z)) *
                                        (plan->degenerate ? degenerate_rounding(d) / 2 : share));
}

SPACE_OP surface_point point_on_rounded_box(const shape_info *s, rng *d, bool on_edge) {
    shape_info core = core_of(s, s->shape.as.rounded_box.radius);
    return moved_out(point_on_box(&core, d, on_edge), s->shape.as.rounded_box.radius);
}

DEFINE_DRAW_POINTS(point_on_rounded_box)

const shape_entry rounded_box_entry = {
    .stream = 11,
    .standard.rounded_box = {{-1, -0.75F, -0.5F}, {1, 0.75F, 0.5F}, 0.25F},
    .has_edges = true,
    .degenerates_by_rounding = true,
    .fills_its_box = true,
    .describe = describe_box,
    .invent = invent_rounded_box,
    .draw_points = draw_points,
    .march = march_by_value,
};
