#include "common.h"

// Moller and Trumbore.
float textbook_triangle(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 edge1 = minus(shape->triangle.b, shape->triangle.a);
    rg_vec3 edge2 = minus(shape->triangle.c, shape->triangle.a);
    rg_vec3 p = cross(ray->direction, edge2);
    float determinant = dot(edge1, p);
    if (determinant == 0) {
        return INFINITY;
    }
    float inverse = 1 / determinant;
    rg_vec3 from_a = minus(ray->origin, shape->triangle.a);
    float u = dot(from_a, p) * inverse;
    if (u < 0 || u > 1) {
        return INFINITY;
    }
    rg_vec3 q = cross(from_a, edge1);
    float v = dot(ray->direction, q) * inverse;
    return v < 0 || u + v > 1 ? INFINITY : if_in_interval(dot(edge2, q) * inverse, ray);
}

// The first axis runs along the longest edge, and the last is the normal.
static void describe_triangle(shape_info *s) {
    int base = 0;
    for (int i = 0; i < 3; i++) {
        double half = v3_length(v3_sub(triangle_vertex(&s->shape, i + 1), triangle_vertex(&s->shape, i))) / 2;
        if (half > s->half.x) {
            s->half.x = half;
            base = i;
        }
    }
    v3 to_third = v3_sub(triangle_vertex(&s->shape, base + 2), triangle_vertex(&s->shape, base));
    s->axes[0] = v3_unit(v3_sub(triangle_vertex(&s->shape, base + 1), triangle_vertex(&s->shape, base)));
    v3 normal = v3_cross(s->axes[0], to_third);
    s->half.y = v3_length(normal) / 2;
    s->is_degenerate = s->half.y == 0;
    s->axes[2] = s->half.y > 0 ? v3_unit(normal) : v3_across(s->axes[0]);
    s->axes[1] = v3_cross(s->axes[2], s->axes[0]);
    s->centre =
        v3_along(v3_along(triangle_vertex(&s->shape, base), s->axes[0], s->half.x), s->axes[1], s->half.y);
}

// Slender ones are needles or caps, and may be far thinner than any solid.
static void invent_triangle(rg_definition *shape, const draft *plan, rng *d) {
    double height =
        plan->ratio < 0.1 && one_in(d, 3) ? fmax(plan->ratio * plan->ratio, plan->least) : plan->ratio;
    double apex = plan->tidy || one_in(d, 3) ? -1 : uniform(d, -1, 1);
    if (plan->degenerate) {
        height = plan->ratio;
        apex = plan->tidy ? one_of(d, 4) / 2.0 - 1 : apex;
    }
    rg_vec3 corners[] = {draft_point(plan, -plan->half, 0, 0), draft_point(plan, plan->half, 0, 0),
                         draft_point(plan, apex * plan->half, 2 * height * plan->half, 0)};
    int first = one_of(d, 3);
    shape->triangle.a = corners[first];
    shape->triangle.b = corners[(first + 1) % 3];
    shape->triangle.c = corners[(first + 2) % 3];
}

SPACE_OP surface_point point_on_triangle(const shape_info *s, rng *d, bool on_edge) {
    w3 corners[3];
    for (int i = 0, first = one_of(d, 3); i < 3; i++) {
        v3 offset = v3_sub(triangle_vertex(&s->shape, first + i), s->centre);
        corners[i] = w3_from((v3){v3_dot(offset, s->axes[0]), v3_dot(offset, s->axes[1]), 0});
    }
    w3 on_rim = on_edge && one_in(d, 3) ? corners[0] : w3_between(corners[0], corners[1], uniforms(d, 0, 1));
    if (on_edge) {
        w3 outward = w3_unit(w3_cross(w3_sub(corners[1], corners[0]), w3_axis(2)));
        return (surface_point){on_rim, w3_unit(w3_along(outward, w3_axis(2), uniforms(d, -2, 2))), on_rim};
    }
    w3 point = w3_between(corners[2], on_rim, wide_sqrt(uniforms(d, 0, 1)));
    return (surface_point){point, {.z = signs(d)}, point};
}

DEFINE_DRAW_POINTS(point_on_triangle)

const shape_entry triangle_entry = {
    .stream = 7,
    .standard.triangle = {{-1, -0.6F, -0.3F}, {0.9F, -0.5F, 0.4F}, {0.1F, 1, -0.1F}},
    .weak = ALONG_SURFACE,
    .has_edges = true,
    .describe = describe_triangle,
    .invent = invent_triangle,
    .draw_points = draw_points,
};
