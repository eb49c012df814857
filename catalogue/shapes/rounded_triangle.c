#include "common.h"

// Three capsules, and the triangle moved each way along its normal.
float textbook_rounded_triangle(const rg_definition *shape, const rg_ray *ray) {
    const rg_vec3 v[] = {shape->rounded_triangle.a, shape->rounded_triangle.b, shape->rounded_triangle.c};
    float radius = shape->rounded_triangle.radius;
    rg_vec3 normal = cross(minus(v[1], v[0]), minus(v[2], v[0]));
    float lift = radius / length(normal);
    rg_ray whole_line = {ray->origin, ray->direction, -INFINITY, INFINITY};
    float near = INFINITY;
    float far = -INFINITY;
    for (int i = 0; i < 5; i++) {
        float t[2] = {INFINITY, -INFINITY};
        tube side;
        rg_definition edge = {.capsule = {v[i % 3], v[(i + 1) % 3], radius}};
        if (i >= 3) {
            float by = i == 3 ? lift : -lift;
            t[0] = textbook_triangle(
                &(rg_definition){
                    .triangle = {along(v[0], normal, by), along(v[1], normal, by), along(v[2], normal, by)}},
                &whole_line);
            t[1] = t[0] < INFINITY ? t[0] : -INFINITY;
        } else if (!tube_roots(edge.capsule.a, minus(edge.capsule.b, edge.capsule.a), radius, ray, &side) ||
                   !capsule_root(&edge, ray, &side, 0, &t[0]) || !capsule_root(&edge, ray, &side, 1, &t[1])) {
            continue;
        }
        near = smaller(t[0], near);
        far = larger(t[1], far);
    }
    return near <= far ? nearer_root(near, far, ray) : INFINITY;
}

static inline float rounded_triangle_value(const rg_shape *shape, rg_vec3 p) {
    const rg_vec3 v[] = {shape->as.rounded_triangle.a, shape->as.rounded_triangle.b,
                         shape->as.rounded_triangle.c};
    rg_vec3 normal = shape->prepared.axial.frame[2];
    bool is_over = true;
    float to_rim = INFINITY;
    for (int i = 0; i < 3; i++) {
        rg_vec3 edge = minus(v[(i + 1) % 3], v[i]);
        rg_vec3 offset = minus(p, v[i]);
        is_over &= dot(cross(edge, offset), normal) > 0;
        to_rim = smaller(
            length(along(offset, edge, -smaller(larger(dot(offset, edge) / dot(edge, edge), 0), 1))), to_rim);
    }
    return (is_over ? fabsf(dot(minus(p, v[0]), normal)) : to_rim) - shape->as.rounded_triangle.radius;
}

DEFINE_TEXTBOOK_MARCH(rounded_triangle_value)

// Its first numbers are a triangle's, and that may be a mere point.
static void describe_rounded_triangle(shape_info *s) {
    double radius = s->shape.as.rounded_triangle.radius;
    triangle_entry.describe(s);
    s->half = v3_add(s->half, (v3){radius, radius, radius});
}

static void invent_rounded_triangle(rg_definition *shape, const draft *plan, rng *d) {
    double share = plan->tidy ? 0.25 : any_magnitude(d, 0.01, 0.75);
    share = plan->degenerate && one_in(d, 2) ? degenerate_rounding(d) : fmax(share, plan->least);
    draft core = *plan;
    core.half *= 1 - share;
    core.ratio = fmin(core.ratio, 0.5);
    triangle_entry.invent(shape, &core, d);
    shape->rounded_triangle.radius = (float)(share * plan->half);
}

// The seams lie over the core's rim.
SPACE_OP surface_point point_on_rounded_triangle(const shape_info *s, rng *d, bool on_edge) {
    surface_point on_core;
    triangle_entry.draw_points(s, d, on_edge || one_in(d, 2), &on_core);
    on_core.normal = on_edge && one_in(d, 2) ? (w3){.z = signs(d)} : on_core.normal;
    return moved_out(on_core, s->shape.as.rounded_triangle.radius);
}

DEFINE_DRAW_POINTS(point_on_rounded_triangle)

const shape_entry rounded_triangle_entry = {
    .stream = 21,
    .standard.rounded_triangle = {{-0.8F, -0.5F, -0.25F}, {0.7F, -0.4F, 0.3F}, {0.1F, 0.8F, -0.1F}, 0.25F},
    .has_edges = true,
    .describe = describe_rounded_triangle,
    .invent = invent_rounded_triangle,
    .draw_points = draw_points,
    .march = march_by_value,
};
