// The state of a part that has no exact method, by a march in its own box and at its own scale. Part of
// states.h.
//
// A part whose value is a distance counts as half a tolerance larger than it is. Then even a flat one has an
// inside that the shortest step cannot jump, and two that abut have no wall between them.
#ifndef RG_MARCHED_PART_H
#define RG_MARCHED_PART_H

typedef struct part_march {
    const instruction *code;
    uint32_t at;
    const ray_lanes *ray;
    float tolerance, level;
    span box;
    real t_per_distance;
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
    return (part_march){v->tape->code,
                        at,
                        &v->ray,
                        tolerance,
                        in->quality == RG_NOT_A_DISTANCE ? 0 : tolerance / 2,
                        box,
                        1.0F / vsqrt(dot(v->ray.direction, v->ray.direction))};
}

INLINE real own_value(const part_march *m, vec3 p, mask live) {
    return tape_value(m->code, m->at, p.x, p.y, p.z, live) * m->code[m->at].sign;
}

// Negative inside. Outside its box a part is not asked.
INLINE real excess_at(const part_march *m, real t, mask live) {
    mask in_box = live & at_most(m->box.enter, t) & below(t, m->box.leave);
    return any(in_box)
               ? vselect(in_box, own_value(m, along(m->ray->origin, m->ray->direction, t), in_box) - m->level,
                         splat(m->tolerance))
               : splat(m->tolerance);
}

// Returns the far end of the narrowed bracket, where the state has changed.
INLINE real narrowed_change(const part_march *m, real near, real far, mask inside, mask crossed) {
    for (;;) {
        real middle = near * 0.5F + far * 0.5F;
        mask wide = crossed & below(m->t_per_distance * (m->tolerance / 4), far - near) &
                    below(near, middle) & below(middle, far);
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

static __attribute__((noinline)) state marched_state(traversal *v, uint32_t at, real t, real limit,
                                                     mask live) {
    const instruction *in = &v->tape->code[at];
    part_march m = begin_part(v, at);
    real excess = excess_at(&m, t, live);
    // It changed at t if that is where its last march ended. If it is only near, or there is no slot to
    // remember that, it is a suspect.
    real *last_change = v->cache && in->cache >= 0 ? &v->cache[in->cache].enter : NULL;
    if (last_change && !v->cache_is_filled) {
        *last_change = splat(NAN);
    }
    mask changed = last_change ? at_most(t, *last_change) & at_most(*last_change, t) : sign_set(splat(1));
    mask suspect = last_change
                       ? changed
                       : live & (sign_set(excess) ^ sign_set(excess_at(&m, just_before_part(&m, t), live)));
    state found = {sign_set(excess), sign_set(excess) ^ changed, splat(INFINITY), splat(-1)};
    found.cause =
        vselect(suspect | below(vabs(excess), splat(m.tolerance / 4)), splat((float)at), found.cause);
    real horizon = vmin(m.t_per_distance * 0x1p62F, splat(FLT_MAX));
    real here = vmax(t, -horizon);
    real last = here;
    mask crossed = sign_set(splat(1));
    mask going = live & below(t, m.box.leave);
    for (uint32_t steps = 0;; steps++) {
        found.next = vselect(going, here, found.next);
        going &= below(here, limit);
        if (steps == (uint32_t)v->plan.max_steps) {
            v->stuck_at = vselect(going, here, v->stuck_at);
            break;
        }
        if (!any(going)) {
            break;
        }
        real stride =
            in->quality == RG_NOT_A_DISTANCE
                ? vmax(vabs(excess) * in->per_slope, splat(v->plan.relative_step * part_scale(in, v->plan)))
                : vmax(vabs(excess), splat(m.tolerance / 4));
        last = vselect(going, here, last);
        real onward = vmax(vfma(stride, m.t_per_distance, here), vmax(just_after(here), m.box.enter));
        here = vselect(going, vmin(onward, vmin(m.box.leave, limit)), here);
        v->steps = vselect(going, v->steps + 1.0F, v->steps);
        excess = excess_at(&m, here, going);
        crossed |= going & (found.inside ^ sign_set(excess));
        found.next = vselect(going, splat(INFINITY), found.next);
        going &= opposite(crossed) & below(here, vmin(m.box.leave, horizon));
    }
    found.next = vselect(crossed, narrowed_change(&m, last, here, found.inside, crossed), found.next);
    if (last_change) {
        *last_change = vselect(crossed, found.next, *last_change);
    }
    return found;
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
