// Tracing a stretch of a ray from a new origin on it, where t is finer.
#ifndef RG_NEW_ORIGIN_H
#define RG_NEW_ORIGIN_H

#include "traversal.h"

// For a finite x. It is one step exactly, where just_after() may take two.
INLINE real next_float(real x) {
    real_words bits = words_of(x + 0.0F);
    return vselect(below(x, splat(0)), real_of(bits - 1), real_of(bits + 1));
}

// The ray from its point at `base`. Its interval begins after the last crossing that would be rounded to
// tmin, so that a walk meets none twice. It may end a little late.
INLINE ray_lanes rebased(const ray_lanes *ray, real base) {
    real tmin = clamp(ray->tmin, splat(-0x1p127F), splat(0x1p127F));
    real from = vfma(next_float(tmin) - tmin, splat(0.5F), tmin - base);
    from = vselect(at_most(base + next_float(from), tmin), next_float(from), from);
    mask stays = equal(base, splat(0));
    return (ray_lanes){vselect3(stays, ray->origin, along(ray->origin, ray->direction, base)), ray->direction,
                       vselect(stays, ray->tmin, from),
                       vselect(stays, ray->tmax, just_after(just_after(ray->tmax) - base))};
}

// The ray's own t for one that is measured from `base`.
INLINE real t_from_origin(const ray_lanes *ray, real base, real t) {
    return vmax(base + t, next_float(vmax(ray->tmin, splat(-FLT_MAX))));
}

// The steps of both count.
INLINE outcome select_outcome(mask m, const outcome *yes, const outcome *no) {
    return (outcome){vselect(m, yes->status, no->status),
                     vselect(m, yes->t, no->t),
                     yes->steps + no->steps,
                     vselect(m, yes->primitive, no->primitive),
                     (m & yes->entering) | (opposite(m) & no->entering),
                     (m & yes->exact) | (opposite(m) & no->exact),
                     vselect3(m, yes->normal, no->normal),
                     words_of(vselect(m, real_of(yes->face), real_of(no->face))),
                     vselect(m, yes->u, no->u),
                     vselect(m, yes->v, no->v)};
}

#endif
