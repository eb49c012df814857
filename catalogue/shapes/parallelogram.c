#include "common.h"

// The plane first, and then the place in it.
float textbook_parallelogram(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 normal = cross(shape->parallelogram.u, shape->parallelogram.v);
    rg_vec3 o = minus(ray->origin, shape->parallelogram.corner);
    float t = if_in_interval(-dot(o, normal) / dot(ray->direction, normal), ray);
    if (t == INFINITY) {
        return t;
    }
    rg_vec3 p = along(o, ray->direction, t);
    float inverse = 1 / dot(normal, normal);
    float a = dot(cross(p, shape->parallelogram.v), normal) * inverse;
    float b = dot(cross(shape->parallelogram.u, p), normal) * inverse;
    return a >= 0 && a <= 1 && b >= 0 && b <= 1 ? t : INFINITY;
}

static void describe_parallelogram(shape_info *s) {
    v3 u = v3_from(s->shape.as.parallelogram.u);
    v3 v = v3_from(s->shape.as.parallelogram.v);
    bool is_u_longer = v3_length(u) >= v3_length(v);
    v3 shorter = is_u_longer ? v : u;
    set_axes_along(s, is_u_longer ? u : v, shorter);
    s->centre = v3_along(v3_from(s->shape.as.parallelogram.corner), v3_add(u, v), 0.5);
    s->half.x = (fabs(v3_dot(u, s->axes[0])) + fabs(v3_dot(v, s->axes[0]))) / 2;
    s->half.y = v3_length(v3_cross(u, v)) > 0 ? fabs(v3_dot(shorter, s->axes[1])) / 2 : 0;
    s->is_degenerate = s->half.y == 0;
}

static void invent_parallelogram(rg_definition *shape, const draft *plan, rng *d) {
    double size = 2 * plan->half;
    double slant = plan->tidy ? 0.25 : uniform(d, 0, 0.5);
    slant = one_in(d, 2) ? 0 : slant * either_sign(d);
    const rg_vec3 edges[] = {draft_vector(plan, size * (1 - fabs(slant)), 0, 0),
                             draft_vector(plan, size * slant, size * fmin(plan->ratio, 1), 0)};
    int first = one_of(d, 2);
    shape->parallelogram.corner =
        v3_rounded(v3_along(plan->centre, v3_add(v3_from(edges[0]), v3_from(edges[1])), -0.5));
    shape->parallelogram.u = edges[first];
    shape->parallelogram.v = edges[1 - first];
}

SPACE_OP surface_point point_on_parallelogram(const shape_info *s, rng *d, bool on_edge) {
    int first = one_of(d, 2);
    const rg_vec3 edges[] = {s->shape.as.parallelogram.u, s->shape.as.parallelogram.v};
    w3 along = w3_from(in_own_axes(s, v3_from(edges[first])));
    w3 across = w3_from(in_own_axes(s, v3_from(edges[1 - first])));
    w3 place = cube_points(d);
    place.x = on_edge && one_in(d, 3) ? wide_sign(place.x) : place.x;
    place.y = on_edge ? wide_sign(place.y) : place.y;
    w3 point = w3_along(w3_scaled(along, place.x / 2), across, place.y / 2);
    w3 outward = w3_unit(w3_cross(along, w3_axis(2)));
    outward = w3_scaled(outward, wide_sign(w3_dot(outward, across) * place.y));
    return (surface_point){
        point, on_edge ? w3_unit(w3_along(outward, w3_axis(2), 2 * place.z)) : (w3){.z = wide_sign(place.z)},
        point};
}

DEFINE_DRAW_POINTS(point_on_parallelogram)

const shape_entry parallelogram_entry = {
    .stream = 19,
    .standard.parallelogram = {{-1, -0.6F, -0.3F}, {1.6F, 0.1F, 0.6F}, {0.4F, 1.2F, -0.1F}},
    .weak = ALONG_SURFACE,
    .has_edges = true,
    .describe = describe_parallelogram,
    .invent = invent_parallelogram,
    .draw_points = draw_points,
};
