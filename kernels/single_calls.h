// The single-ray routines of the shape in scope. The ray fills every lane: no branch depends on its answer.
#ifndef RG_SINGLE_CALLS_H
#define RG_SINGLE_CALLS_H

INLINE ray_lanes one_ray(const rg_ray *ray) {
    return (ray_lanes){splat3(ray->origin), splat3(ray->direction), splat(ray->tmin), splat(ray->tmax)};
}

INLINE rg_vec3 first_lane(vec3 v) {
    return (rg_vec3){v.x[0], v.y[0], v.z[0]};
}

#if HAS_EXACT
static rg_hit single_first_hit(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return (rg_hit){.status = RG_INVALID, .t = NAN};
    }
    crossing found = cross(shape, one_ray(ray));
    return (rg_hit){.status = any(found.hit) ? RG_HIT : RG_MISS,
                    .t = choose(found.hit, found.t, splat(INFINITY))[0],
                    .normal = first_lane(choose3(found.hit, found.normal, splat3((rg_vec3){0}))),
                    .entering = any(found.hit & found.entering),
                    .exact = any(found.hit)};
}

static float single_first_t(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return NAN;
    }
    crossing found = cross(shape, one_ray(ray));
    return choose(found.hit, found.t, splat(INFINITY))[0];
}

static rg_status single_any_hit(const rg_shape *shape, const rg_ray *ray) {
    if (!any(is_supported(one_ray(ray)))) {
        return RG_INVALID;
    }
    return any(cross(shape, one_ray(ray)).hit) ? RG_HIT : RG_MISS;
}
#endif

#if HAS_VALUE
static rg_hit single_march(const rg_shape *shape, const rg_ray *ray, march_plan plan, bool with_normal) {
    course c;
    progress p;
    departure d = depart(shape, one_ray(ray), plan, &c, &p);
    while (any(is_marching(&c, &p, plan))) {
        step(shape, &c, &p, sign_set(splat(-1)));
    }
    outcome result = conclude(shape, &d, &c, p, plan, with_normal);
    return (rg_hit){.status = (rg_status)result.status[0],
                    .t = result.t[0],
                    .normal = first_lane(result.normal),
                    .steps = (uint32_t)result.steps[0],
                    .entering = any(result.entering)};
}
#endif

const single_routines EXPORTED(SHAPE, single, VARIANT) = {
#if HAS_EXACT
    .first_hit = single_first_hit,
    .first_t = single_first_t,
    .any_hit = single_any_hit,
#endif
#if HAS_VALUE
    .march = single_march,
#endif
};

#endif
