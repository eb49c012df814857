// Going on from a hit on a mesh.
#ifndef RG_MESH_NEXT_HIT_H
#define RG_MESH_NEXT_HIT_H

#include "hits.h"

// A ray that grazes two copies of a face may meet them far apart in t. Whether it is within rounding of the
// triangle's plane, this long before it crosses that at t.
static inline bool is_in_plane(const mesh_data *m, const ray_lanes *ray, uint32_t triangle, float t,
                               float earlier) {
    rg_hit face = {.normal = rg_normal_of_triangle(&m->shown.arrays, triangle)};
    float height = earlier * fabsf(rate_along_normal(ray, &face));
    return height <= COINCIDENT * (fabsf(t) * speed_of(ray) + m->prepared.diagonal);
}

static rg_hit next_by_counting(const mesh_data *m, const rg_ray *given, const rg_hit *previous) {
    ray_lanes ray = one_ray(given);
    bool inside = previous->entering;
    crossings here = crossings_at(m, &ray, previous->t, COINCIDENT);
    if (here.inside == inside) {
        return first_surface(m, &ray, here.next, inside);
    }
    // The ray is back on the side that it came from, or has yet to pass a copy of the face that it hit.
    if (here.faces[!inside].suits >= FACES_EITHER_WAY) {
        return hit_on_face(m, &ray, &here, previous->t, !inside);
    }
    while (here.next < INFINITY) {
        float t = here.next;
        here = crossings_at(m, &ray, t, COINCIDENT);
        if (!is_in_plane(m, &ray, here.faces[0].triangle, t, t - previous->t)) {
            break;
        }
        if (here.inside == inside) {
            return first_surface(m, &ray, here.next, inside);
        }
    }
    return turned_over(*previous);
}

static rg_hit next_hit(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous) {
    const mesh_data *m = data_of(shape->as.mesh);
    // Looking past tmax tells a ray that stops inside from one whose exit was lost.
    rg_ray onward = {ray->origin, ray->direction, previous->t, INFINITY};
    rg_hit next = rg_first_hit(shape, &onward);
    if (m->shown.has_inside && next.status != RG_INVALID &&
        (m->boundary || previous->entering != (next.status == RG_HIT && !next.entering))) {
        next = next_by_counting(m, &onward, previous);
    }
    return next.t >= ray->tmax ? no_mesh_hit() : next;
}

#endif
