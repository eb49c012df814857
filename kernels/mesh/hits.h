// A ray's hit on a mesh. On a closed one, the nearest triangle may be wound inward, lie within the solid, or
// tie with one that faces the other way. Only in the last two cases are all the ray's crossings counted.
#ifndef RG_HITS_H
#define RG_HITS_H

#include "crossings.h"
#include "prepare/prepare.h"

INLINE rg_hit no_mesh_hit(void) {
    return (rg_hit){.status = RG_MISS, .t = INFINITY};
}

// A full hit has its u and v only if the ray is given.
INLINE rg_hit hit_of_traversal(const mesh_traversal *w, const mesh_data *m, const rg_ray *ray, bool in_full) {
    bool hit = w->slot != NO_SLOT;
    rg_hit answer = {hit ? RG_HIT : RG_MISS, (float[]){INFINITY, w->t}[hit], .entering = w->slot >> 31,
                     .exact = hit};
    if (in_full && hit) {
        rg_describe_triangle(&m->shown.arrays, m->triangles[w->slot & NO_SLOT], ray, &answer);
    }
    return answer;
}

INLINE float speed_of(const ray_lanes *ray) {
    return vsqrt(dot(ray->direction, ray->direction))[0];
}

INLINE float rate_along_normal(const ray_lanes *ray, const rg_hit *hit) {
    return dot(splat3(hit->normal), ray->direction)[0];
}

INLINE rg_ray ray_in_lane(const ray_lanes *ray, int lane) {
    return (rg_ray){{ray->origin.x[lane], ray->origin.y[lane], ray->origin.z[lane]},
                    {ray->direction.x[lane], ray->direction.y[lane], ray->direction.z[lane]},
                    ray->tmin[lane],
                    ray->tmax[lane]};
}

static inline rg_hit hit_on_face(const mesh_data *m, const ray_lanes *ray, const crossings *here, float t,
                                 bool entering) {
    const face_choice *face = &here->faces[entering];
    rg_hit hit = {RG_HIT, t, .entering = face->is_from_front, .exact = true};
    rg_ray one = ray_in_lane(ray, 0);
    rg_describe_triangle(&m->shown.arrays, face->triangle, &one, &hit);
    return hit.entering == entering ? hit : turned_over(hit);
}

// Whether a ray that comes from the given side enters or leaves there. It does both at a wall with no
// thickness, and where shells abut.
static inline bool is_surface(const crossings *here, bool from_inside) {
    if (here->inside != from_inside) {
        return true;
    }
    if (!from_inside) {
        return here->has_solid_face;
    }
    return here->was_inside && (here->count > 1 || here->has_partition) && !here->is_buried &&
           here->faces[0].suits >= FACES_EITHER_WAY && here->faces[1].suits >= FACES_EITHER_WAY;
}

// The first hit from the crossing at t on.
static inline rg_hit first_surface(const mesh_data *m, const ray_lanes *ray, float t, bool from_inside) {
    while (t < ray->tmax[0]) {
        crossings here = crossings_at(m, ray, t, COINCIDENT);
        if (is_surface(&here, from_inside)) {
            return hit_on_face(m, ray, &here, t, !from_inside);
        }
        t = here.next;
    }
    return no_mesh_hit();
}

// For a ray that seems to leave a wall without having entered, because the wall is thinner than the ray's
// rounding. Of the faces that are close by along the axes, it enters by the one that it meets most squarely.
static inline rg_hit entry_near(const mesh_data *m, const ray_lanes *ray, rg_hit hit) {
    float reach = COINCIDENT * fabsf(hit.t) * speed_of(ray);
    // A face that the ray moves away from will do if moving its corners that far would turn it round.
    float least_rate = speed_of(ray) * (reach / m->prepared.diagonal);
    for (int i = 0; i < 6; i++) {
        ray_lanes axial = {along(ray->origin, ray->direction, splat(hit.t)),
                           times(splat3(unit_along(i / 2)), splat(i % 2 ? -1 : 1))};
        float t = crossings_at(m, &axial, -reach, 0).next;
        crossings there = t <= reach ? crossings_at(m, &axial, t, 0) : (crossings){0};
        if (there.faces[true].suits >= FACES_EITHER_WAY) {
            rg_hit entry = hit_on_face(m, ray, &there, hit.t, true);
            hit = rate_along_normal(ray, &entry) < least_rate ? entry : hit;
            least_rate = least(least_rate, rate_along_normal(ray, &entry));
        }
    }
    return hit;
}

// A ray that has come further than the mesh is wide cannot be leaving it.
INLINE bool leaves_too_late(const mesh_traversal *w, const mesh_data *m, bool entering) {
    return !entering & (w->last_run - OWN(w, first_run)[0] > m->frame.reach);
}

// After a search for the NEAREST_AND_TIES: whether hit_of_traversal() may not be the answer.
INLINE bool needs_solid(const mesh_traversal *w, const mesh_data *m) {
    return w->slot != NO_SLOT && (m->roles || is_tied(w) || leaves_too_late(w, m, w->slot >> 31));
}

static __attribute__((noinline)) rg_hit hit_by_counting(const mesh_data *m, const rg_ray *given,
                                                        rg_hit nearest, bool may_be_inner, bool must_enter) {
    ray_lanes ray = one_ray(given);
    crossings here = crossings_at(m, &ray, nearest.t, COINCIDENT);
    if (may_be_inner && !is_surface(&here, here.was_inside)) {
        return first_surface(m, &ray, here.next, here.inside);
    }
    bool entering = must_enter || !here.was_inside;
    if (here.faces[entering].suits >= FACES_EITHER_WAY) {
        return hit_on_face(m, &ray, &here, nearest.t, entering);
    }
    return must_enter ? entry_near(m, &ray, nearest) : nearest;
}

INLINE rg_hit hit_on_solid(const mesh_traversal *w, const mesh_data *m, const rg_ray *ray) {
    triangle_role role = role_of(m, m->triangles[w->slot & NO_SLOT]);
    rg_hit nearest = hit_of_traversal(w, m, ray, true);
    nearest = role.outward < 0 ? turned_over(nearest) : nearest;
    bool must_enter = leaves_too_late(w, m, nearest.entering);
    if (role.outward == 0 || role.is_partly_inner || is_tied(w) || must_enter) {
        return hit_by_counting(m, ray, nearest, role.is_partly_inner, must_enter);
    }
    return nearest;
}

INLINE search search_for(const mesh_data *m, bool any_will_do, bool wants_side) {
    if (m->boundary || (wants_side && m->shown.has_inside)) {
        return NEAREST_AND_TIES;
    }
    return any_will_do ? ANY_HIT : NEAREST_HIT;
}

INLINE rg_hit trace_by(const mesh_data *m, const rg_ray *given, search sought, bool in_full,
                       uint32_t *visits) {
    ray_lanes ray = one_ray(given);
    if (!any(is_supported(ray))) {
        return (rg_hit){.status = RG_INVALID, .t = NAN};
    }
    prepared_ray ready;
    make_ready(&ready, &m->frame, &ray);
    node_stack stack;
    mesh_traversal w = begin_traversal(&ready, -1, &stack);
    *visits = traverse(&w, m, sought);
    if (sought == NEAREST_AND_TIES && needs_solid(&w, m)) {
        return hit_on_solid(&w, m, given);
    }
    return hit_of_traversal(&w, m, given, in_full);
}

static __attribute__((noinline)) rg_hit trace_solid(const mesh_data *m, const rg_ray *ray) {
    return trace_by(m, ray, NEAREST_AND_TIES, true, &(uint32_t){0});
}

INLINE rg_hit trace_one(const mesh_data *m, const rg_ray *ray, bool any_will_do, bool in_full) {
    if (search_for(m, any_will_do, in_full) == NEAREST_AND_TIES) {
        return trace_solid(m, ray);
    }
    return trace_by(m, ray, any_will_do ? ANY_HIT : NEAREST_HIT, in_full, &(uint32_t){0});
}

#endif
