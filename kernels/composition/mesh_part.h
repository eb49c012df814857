// A closed mesh as an exact part, and the sheets beside a composition's solid. Rays are taken one at a time.
#ifndef RG_MESH_PART_H
#define RG_MESH_PART_H

#include "mesh/hits.h"
#include "traversal.h"

// Its two sides have one t. A ray that only clips an edge has not met one.
static inline bool is_thin_wall(const crossings *here) {
    return here->count > 0 && !here->inside && !here->was_inside && here->has_solid_face && !here->has_corner;
}

INLINE ray_lanes ray_in_mesh(const traversal *v, const instruction *in, int lane) {
    return (ray_lanes){own_point(in, from_lane(v->ray.origin, lane)),
                       times(turned(&in->turn, from_lane(v->ray.direction, lane)), splat(in->per_scale))};
}

// A wall keeps a thickness of one ulp of t, and shells that abut leave no gap.
static crossings part_crossings(const traversal *v, const instruction *in, int lane, float t) {
    const mesh_data *m = data_of(in->shape.as.mesh);
    ray_lanes ray = ray_in_mesh(v, in, lane);
    crossings here = crossings_at(m, &ray, t, 0);
    if (m->boundary && !here.inside) {
        crossings near = crossings_at(m, &ray, t, COINCIDENT);
        here.inside = near.has_inner_face && near.inside && near.was_inside;
    }
    if (is_thin_wall(&here)) {
        here.inside = true;
        here.next = nextafterf(t, INFINITY);
    }
    if (here.last > -INFINITY && nextafterf(here.last, INFINITY) == t) {
        crossings before = crossings_at(m, &ray, here.last, 0);
        here.was_inside |= is_thin_wall(&before);
        here.faces[0] = here.count > 0 ? here.faces[0] : before.faces[0];
    }
    return here;
}

static __attribute__((noinline)) state mesh_state(const traversal *v, uint32_t at, real t, mask live) {
    const instruction *in = &v->tape->code[at];
    real inside = splat(1);
    real was_inside = splat(1);
    real next = splat(INFINITY);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        crossings here = part_crossings(v, in, lane, t[lane]);
        inside = with_lane(inside, lane, here.inside ? -1 : 1);
        was_inside = with_lane(was_inside, lane, here.was_inside ? -1 : 1);
        next = with_lane(next, lane, here.next);
    }
    return (state){sign_set(inside), sign_set(was_inside), next,
                   vselect(sign_set(inside * was_inside), splat((float)at), splat(-1))};
}

INLINE vec3 with_lane3(vec3 v, int lane, rg_vec3 to) {
    return (vec3){with_lane(v.x, lane, to.x), with_lane(v.y, lane, to.y), with_lane(v.z, lane, to.z)};
}

INLINE void note_place_on_face(outcome *result, int lane, const rg_hit *hit) {
    result->face[lane] = hit->face;
    result->u = with_lane(result->u, lane, hit->u);
    result->v = with_lane(result->v, lane, hit->v);
}

// Its triangles may face either way, so the normal is the one that agrees with the change of side. It also
// fills in the face, u and v.
static __attribute__((noinline)) vec3 mesh_normal(const traversal *v, uint32_t at, outcome *result, mask live,
                                                  mask *entering) {
    real t = result->t;
    const instruction *in = &v->tape->code[at];
    vec3 normal = splat3((rg_vec3){0});
    real inside = splat(1);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        crossings here = part_crossings(v, in, lane, t[lane]);
        ray_lanes ray = ray_in_mesh(v, in, lane);
        rg_hit hit = hit_on_face(data_of(in->shape.as.mesh), &ray, &here, t[lane], here.inside);
        note_place_on_face(result, lane, &hit);
        normal = with_lane3(normal, lane, hit.normal);
        inside = with_lane(inside, lane, here.inside ? -1 : 1);
    }
    *entering = sign_set(inside);
    return normalised(turned_back(&in->turn, normal));
}

// A sheet that the ray meets before the solid's answer replaces that.
static __attribute__((noinline)) void meet_sheets(const rg_composition *whole, const ray_lanes *ray,
                                                  bool in_full, outcome *result) {
    real entering = vselect(result->entering, splat(-1), splat(1));
    real exact = vselect(result->exact, splat(-1), splat(1));
    for (unsigned lanes = distinct_lanes(is_supported(*ray)); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        rg_ray one = ray_in_lane(ray, lane);
        one.tmax = vmin(result->t, ray->tmax)[lane];
        rg_hit hit = trace_one(data_of(whole->sheets), &one, false, in_full);
        if (hit.status == RG_HIT) {
            result->status = with_lane(result->status, lane, RG_HIT);
            result->t = with_lane(result->t, lane, hit.t);
            result->normal = with_lane3(result->normal, lane, hit.normal);
            result->primitive = with_lane(result->primitive, lane, (float)hit.primitive);
            entering = with_lane(entering, lane, hit.entering ? -1 : 1);
            exact = with_lane(exact, lane, -1);
            note_place_on_face(result, lane, &hit);
        }
    }
    result->entering = sign_set(entering);
    result->exact = sign_set(exact);
}

#endif
