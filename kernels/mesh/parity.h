// The inside of a closed mesh: where a ray has an odd number of crossings ahead.
#ifndef RG_PARITY_H
#define RG_PARITY_H

#include "visits.h"

typedef struct crossings_ahead {
    bool inside, was_inside; // Just after t, and just before.
    float next;              // The first crossing after t.
    uint32_t triangle;       // One that is crossed at t itself, if any is.
} crossings_ahead;

// The side of an edge that the ray is on. One that meets the edge itself counts as moved by a hair, the same
// for every triangle, so that just one of two neighbours has it.
INLINE mask is_left_of(vec3 p, vec3 q) {
    real product = edge_product(p, q);
    real tie = choose(below(splat(0), magnitude(q.y - p.y)), q.y - p.y, p.x - q.x);
    return below(splat(0), choose(below(splat(0), magnitude(product)), product, tie));
}

// A face that is square to an axis is met at the t that a box with that face would be.
INLINE float as_a_box_would(const rg_mesh_arrays *arrays, uint32_t triangle, const ray_lanes *ray, float t) {
    rg_vec3 a = corner_of_triangle(arrays, triangle, 0);
    rg_vec3 b = corner_of_triangle(arrays, triangle, 1);
    rg_vec3 c = corner_of_triangle(arrays, triangle, 2);
    float square = a.x == b.x && a.x == c.x   ? (a.x - ray->origin.x[0]) * (1 / ray->direction.x[0])
                   : a.y == b.y && a.y == c.y ? (a.y - ray->origin.y[0]) * (1 / ray->direction.y[0])
                   : a.z == b.z && a.z == c.z ? (a.z - ray->origin.z[0]) * (1 / ray->direction.z[0])
                                              : t;
    return fabsf(square - t) <= 0x1p-21F * fabsf(t) ? square : t;
}

INLINE void count_in_leaf(const way *w, const mesh_data *m, const ray_lanes *ray, crossings_ahead *ahead) {
    leaf_rows rows = rows_of_leaf(m, w->next, OWN_NUMBER(w, longest_axis));
    for (size_t at = 0; at < rows.count; at += LANES) {
        sheared_triangles s = cross_leaf(w, &rows, at);
        mask side = is_left_of(s.a, s.b);
        mask crossed = s.found.hit & opposite((side ^ is_left_of(s.b, s.c)) | (side ^ is_left_of(s.c, s.a)));
        for (unsigned lanes = lane_bits(crossed); lanes; lanes &= lanes - 1) {
            uint32_t triangle = m->triangles[rows.first + at + (size_t)__builtin_ctz(lanes)];
            if (!(triangle & REPEATED)) {
                float t = as_a_box_would(&m->shown.arrays, triangle, ray, s.found.t[__builtin_ctz(lanes)]);
                ahead->inside ^= t > ray->tmin[0];
                ahead->was_inside ^= t >= ray->tmin[0];
                ahead->next = t > ray->tmin[0] && t < ahead->next ? t : ahead->next;
                ahead->triangle = t == ray->tmin[0] ? triangle : ahead->triangle;
            }
        }
    }
}

// For a ray that fills every lane, from its tmin on. Its tmax must be infinite.
static __attribute__((noinline, unused)) crossings_ahead count_ahead(const mesh_data *m,
                                                                     const ray_lanes *ray) {
    crossings_ahead ahead = {.next = INFINITY};
    readied ready;
    make_ready(&ready, m, ray);
    waiting stack;
    way w = begin_way(&ready, -1, &stack);
    do {
        if (w.next & BVH_LEAF) {
            count_in_leaf(&w, m, ray, &ahead);
            w.next = stack.children[--w.depth];
        } else {
            visit_node(&w, &m->tree.nodes[w.next]);
        }
    } while (w.next != NOWHERE);
    return ahead;
}

#endif
