#include "boxes.h"

// Slabs between each pair of faces.
float textbook_oriented_box(const rg_definition *shape, const rg_ray *ray) {
    const rg_vec3 edges[] = {shape->oriented_box.u, shape->oriented_box.v, shape->oriented_box.w};
    rg_vec3 o = minus(ray->origin, shape->oriented_box.centre);
    float near = -INFINITY;
    float far = INFINITY;
    for (int i = 0; i < 3; i++) {
        rg_vec3 normal = cross(edges[(i + 1) % 3], edges[(i + 2) % 3]);
        float height = dot(normal, edges[i]);
        clip_to_slab(-height, height, dot(o, normal), dot(ray->direction, normal), &near, &far);
    }
    return near <= far ? nearer_root(near, far, ray) : INFINITY;
}

// The distance only if its edges are square to each other.
static inline float oriented_box_value(const rg_shape *shape, rg_vec3 p) {
    const rg_prepared_oriented_box *box = &shape->prepared.oriented_box;
    rg_vec3 o = minus(p, shape->as.oriented_box.centre);
    rg_vec3 own = {dot(o, box->normals[0]), dot(o, box->normals[1]), dot(o, box->normals[2])};
    return signed_box_distance(minus(along((rg_vec3){0}, own, -1), box->heights), minus(own, box->heights));
}

DEFINE_TEXTBOOK_MARCH(oriented_box_value)

// The longest is the first.
static v3 edge_of_box(const shape_info *s, int which) {
    const rg_vec3 edges[] = {s->shape.as.oriented_box.u, s->shape.as.oriented_box.v,
                             s->shape.as.oriented_box.w};
    return v3_from(edges[s->shape.prepared.oriented_box.order[which]]);
}

static void describe_oriented_box(shape_info *s) {
    s->centre = v3_from(s->shape.as.oriented_box.centre);
    set_axes_along(s, edge_of_box(s, 0), edge_of_box(s, 1));
    for (int i = 0; i < 3; i++) {
        v3 own = in_own_axes(s, edge_of_box(s, i));
        s->half = v3_add(s->half, (v3){fabs(own.x), fabs(own.y), fabs(own.z)});
    }
}

// Half of them lean. A thin one that leans is a nearly singular map of the cube.
static void invent_oriented_box(rg_definition *shape, const draft *plan, rng *d) {
    double second = fmax(second_ratio(plan, d), 0x1p-28) * plan->half;
    double third = fmax(plan->ratio, 0x1p-28) * plan->half;
    v3 lean = plan->tidy ? (v3){0.25, 0, 0.25} : v3_scaled(in_cube(d), 0.25);
    lean = one_in(d, 2) ? (v3){0} : lean;
    const rg_vec3 edges[] = {
        draft_vector(plan, plan->half * (1 - fabs(lean.x) - fabs(lean.y)), 0, 0),
        draft_vector(plan, plan->half * lean.x, second * (1 - fabs(lean.z)), 0),
        draft_vector(plan, plan->half * lean.y, second * lean.z, third * either_sign(d))};
    int first = one_of(d, 3);
    shape->oriented_box.centre = v3_rounded(plan->centre);
    shape->oriented_box.u = edges[first];
    shape->oriented_box.v = edges[(first + 1) % 3];
    shape->oriented_box.w = edges[(first + 2) % 3];
}

SPACE_OP surface_point point_on_oriented_box(const shape_info *s, rng *d, bool on_edge) {
    surface_point on_cube = point_on_box(&(shape_info){.half = {1, 1, 1}}, d, on_edge);
    surface_point found = {0};
    for (int i = 0; i < 3; i++) {
        found.point =
            w3_along(found.point, w3_from(in_own_axes(s, edge_of_box(s, i))), w3_at(on_cube.point, i));
        found.normal = w3_along(found.normal,
                                w3_from(in_own_axes(s, v3_from(s->shape.prepared.oriented_box.normals[i]))),
                                w3_at(on_cube.normal, i));
    }
    found.normal = w3_unit(found.normal);
    return found;
}

DEFINE_DRAW_POINTS(point_on_oriented_box)

const shape_entry oriented_box_entry = {
    .stream = 20,
    .standard.oriented_box = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, {0.6F, 0, -0.45F}, {-0.24F, 0.3F, -0.32F}},
    .has_edges = true,
    .describe = describe_oriented_box,
    .invent = invent_oriented_box,
    .draw_points = draw_points,
    .march = march_by_value,
};
