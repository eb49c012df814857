// The single-ray routines of the shape in scope. The ray fills every lane: no branch depends on its answer.
#ifndef RG_SINGLE_TEMPLATE_H
#define RG_SINGLE_TEMPLATE_H

#if HAS_VALUE
#include "march/constant_style.h"
#endif

INLINE rg_hit first_lane(outcome found) {
    return (rg_hit){.status = (rg_status)found.status[0],
                    .t = found.t[0],
                    .normal = {found.normal.x[0], found.normal.y[0], found.normal.z[0]},
                    .primitive = (uint32_t)found.primitive[0],
                    .steps = (uint32_t)found.steps[0],
                    .entering = any(found.entering),
                    .exact = any(found.exact),
                    .face = found.face[0],
                    .u = found.u[0],
                    .v = found.v[0]};
}

#if IS_COMPOSITION
static rg_hit single_trace(const rg_shape *shape, const rg_ray *ray, march_plan plan, bool in_full) {
    ray_lanes lanes = one_ray(ray);
    return first_lane(trace(shape, &lanes, plan, in_full));
}
#elif !IS_MESH
// An invalid ray is rare, so a branch costs less than choosing its answer at the end.
static rg_hit single_first_hit(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return (rg_hit){.status = RG_INVALID, .t = NAN};
    }
    crossing found = cross(shape, one_ray(ray));
    rg_hit hit = first_lane((outcome){.t = vselect(found.hit, found.t, splat(INFINITY)),
                                      .entering = found.hit & found.entering,
                                      .exact = found.hit,
                                      .normal = vselect3(found.hit, found.normal, splat3((rg_vec3){0})),
                                      .u = vselect(found.hit, found.u, splat(0)),
                                      .v = vselect(found.hit, found.v, splat(0))});
    hit.status = hit.exact ? RG_HIT : RG_MISS;
    return hit;
}

static float single_first_t(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return NAN;
    }
    crossing found = cross(shape, one_ray(ray));
    return vselect(found.hit, found.t, splat(INFINITY))[0];
}

static rg_status single_any_hit(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return RG_INVALID;
    }
    return any(cross(shape, one_ray(ray)).hit) ? RG_HIT : RG_MISS;
}
#endif

#if HAS_VALUE
INLINE rg_hit march_in_style(const rg_shape *shape, const rg_ray *ray, bool with_normal, march_plan plan) {
    return first_lane(march_alone(shape, one_ray(ray), with_normal, plan));
}

static rg_hit single_march(const rg_shape *shape, const rg_ray *ray, march_plan plan, bool with_normal) {
    return WITH_CONSTANT_STYLE(plan, march_in_style, shape, ray, with_normal);
}
#endif

const single_routines EXPORTED(SHAPE, single, VARIANT) = {
#if IS_COMPOSITION
    .trace = single_trace,
#elif !IS_MESH
    .first_hit = single_first_hit,
    .first_t = single_first_t,
    .any_hit = single_any_hit,
#endif
#if HAS_VALUE
    .march = single_march,
#endif
};

#endif
