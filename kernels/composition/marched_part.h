// The state of a part that has no exact method, by a march in its own box and at its own scale. The tolerance
// sets the shortest blind step. The surface itself is placed to rounding, as an exact part's is.
#ifndef RG_MARCHED_PART_H
#define RG_MARCHED_PART_H

#include "traversal.h"

typedef struct part_march {
    const instruction *code;
    uint32_t at;
    const ray_lanes *ray;
    float tolerance;
    bool is_a_distance;
    span box;
    real speed, t_per_distance;
} part_march;

INLINE float part_scale(const instruction *in, march_plan plan) {
    return plan.scale > 0 ? plan.scale : in->scale;
}

INLINE part_march begin_part(const traversal *v, uint32_t at) {
    const instruction *in = &v->tape->code[at];
    float tolerance = v->plan.relative_tolerance * part_scale(in, v->plan);
    span box = {splat(-INFINITY), splat(INFINITY)};
    if (in->is_bounded) {
        rg_vec3 lower = {in->reach.lower[0], in->reach.lower[1], in->reach.lower[2]};
        rg_vec3 upper = {in->reach.upper[0], in->reach.upper[1], in->reach.upper[2]};
        box = unless_empty(grown_box_span(lower, upper, tolerance + rounding_within(lower, upper),
                                          v->ray.origin, v->ray.direction));
    }
    real speed = vsqrt(dot(v->ray.direction, v->ray.direction));
    return (part_march){v->tape->code, at,    &v->ray,     tolerance, in->quality != RG_NOT_A_DISTANCE,
                        box,           speed, 1.0F / speed};
}

INLINE real own_value(const part_march *m, vec3 p, mask live) {
    return tape_value(m->code, m->at, p.x, p.y, p.z, live) * m->code[m->at].sign;
}

// Two steps of t, and two of the point's coordinates.
INLINE real rounding_at(const part_march *m, real t) {
    return vfma(vabs(t), m->speed, largest_component(along(m->ray->origin, m->ray->direction, t))) * 0x1p-22F;
}

// Negative inside. Outside its box a part is not asked. One whose value is a distance counts as a rounding
// larger than it is, so that even a flat one has an inside.
INLINE real excess_at(const part_march *m, real t, mask live) {
    mask in_box = live & at_most(m->box.enter, t) & below(t, m->box.leave);
    if (!any(in_box)) {
        return splat(m->tolerance);
    }
    real value = own_value(m, along(m->ray->origin, m->ray->direction, t), in_box);
    return vselect(in_box, m->is_a_distance ? value - rounding_at(m, t) : value, splat(m->tolerance));
}

// A step by the value is safe, but crawls near the surface. There the step is a quarter of the tolerance, or
// to where the line through the last two values meets the surface, if that is less: no thin wall is jumped.
INLINE real distance_stride(const part_march *m, real last, real last_excess, real here, real excess) {
    real rounding = rounding_at(m, here);
    real safe = vabs(excess) + rounding;
    real fall = vabs(last_excess) - vabs(excess);
    real blind = splat(m->tolerance / 4);
    real foreseen = vselect(below(splat(0), fall), safe * (here - last) * m->speed / fall, blind);
    // The first step has no line to go by. On the surface it must be long, or noise would pass for crossings.
    mask is_first_off_surface = at_most(here, last) & below(rounding * 2.0F, vabs(excess));
    return vselect(is_first_off_surface, safe, vmax(vmin(foreseen, blind), safe));
}

// Returns the far end of the narrowed bracket, where the state has changed.
INLINE real narrowed_change(const part_march *m, real near, real far, mask inside, mask crossed) {
    real rounding = vmax(rounding_at(m, far), splat(m->tolerance * 0x1p-12F));
    for (;;) {
        real middle = near * 0.5F + far * 0.5F;
        mask wide = crossed & below(m->t_per_distance * rounding, far - near) & below(near, middle) &
                    below(middle, far);
        if (!any(wide)) {
            return far;
        }
        mask changed = inside ^ sign_set(excess_at(m, middle, wide));
        far = vselect(wide & changed, middle, far);
        near = vselect(wide & opposite(changed), middle, near);
    }
}

INLINE real just_before_part(const part_march *m, real t) {
    return vmin(t - m->t_per_distance * (m->tolerance / 4), just_before(t));
}

// The first change after t, or the point reached at the limit or with the last step. Sets the lanes that have
// one.
INLINE real march_to_change(traversal *v, const part_march *m, real t, real excess, real limit, mask live,
                            mask *crossed) {
    const instruction *in = &m->code[m->at];
    mask inside = sign_set(excess);
    real horizon = vmin(m->t_per_distance * 0x1p62F, splat(FLT_MAX));
    real here = vmax(t, -horizon);
    real last = here;
    real last_excess = excess;
    real reached = splat(INFINITY);
    mask going = live & below(t, m->box.leave);
    for (uint32_t steps = 0;; steps++) {
        reached = vselect(going, here, reached);
        going &= below(here, limit);
        if (steps == (uint32_t)v->plan.max_steps) {
            v->stuck_at = vselect(going, here, v->stuck_at);
            break;
        }
        if (!any(going)) {
            break;
        }
        real stride = m->is_a_distance ? distance_stride(m, last, last_excess, here, excess)
                                       : vmax(vabs(excess) * in->per_slope,
                                              splat(v->plan.relative_step * part_scale(in, v->plan)));
        last = vselect(going, here, last);
        last_excess = excess;
        real onward = vmax(vfma(stride, m->t_per_distance, here), vmax(just_after(here), m->box.enter));
        here = vselect(going, vmin(onward, vmin(m->box.leave, limit)), here);
        v->steps = vselect(going, v->steps + 1.0F, v->steps);
        excess = excess_at(m, here, going);
        *crossed |= going & (inside ^ sign_set(excess));
        reached = vselect(going, splat(INFINITY), reached);
        going &= opposite(*crossed) & below(here, vmin(m->box.leave, horizon));
    }
    return vselect(*crossed, narrowed_change(m, last, here, inside, *crossed), reached);
}

static __attribute__((noinline)) state marched_state(traversal *v, uint32_t at, real t, real limit,
                                                     mask live) {
    const instruction *in = &v->tape->code[at];
    part_march m = begin_part(v, at);
    real excess = excess_at(&m, t, live);
    // It changed at t if that is where its last march ended. If it is only near, or there is no slot to
    // remember that, it is a suspect.
    real *last_change = v->cache && in->cache >= 0 ? &v->cache[in->cache].enter : nullptr;
    if (last_change && !v->cache_is_filled) {
        *last_change = splat(NAN);
    }
    mask changed = last_change ? equal(t, *last_change) : no_lanes();
    mask suspect = last_change
                       ? changed
                       : live & (sign_set(excess) ^ sign_set(excess_at(&m, just_before_part(&m, t), live)));
    suspect |= below(vabs(excess), splat(m.tolerance / 4));
    mask crossed = no_lanes();
    real next = march_to_change(v, &m, t, excess, limit, live, &crossed);
    if (last_change) {
        *last_change = vselect(crossed, next, *last_change);
    }
    return (state){sign_set(excess), sign_set(excess) ^ changed, next,
                   vselect(suspect, splat((float)at), splat(-1))};
}

static vec3 marched_normal(traversal *v, uint32_t at, real t, mask live, mask *entering) {
    part_march m = begin_part(v, at);
    *entering = sign_set(excess_at(&m, t, live));
    vec3 p = along(v->ray.origin, v->ray.direction, t);
    real rise[3];
    for (int axis = 0; axis < 3; axis++) {
        vec3 reach = splat3(unit_along(axis));
        rise[axis] = own_value(&m, along(p, reach, splat(m.tolerance)), live) -
                     own_value(&m, along(p, reach, splat(-m.tolerance)), live);
    }
    return unit_vector((vec3){rise[0], rise[1], rise[2]});
}

#endif
