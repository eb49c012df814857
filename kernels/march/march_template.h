// The march on lanes, for the shape whose value is in scope: cut the ray to the box, step along it, and
// answer.
#ifndef RG_MARCH_TEMPLATE_H
#define RG_MARCH_TEMPLATE_H

#include "exact/crossing.h"

// These have no anchor of their own, and may give any value in a lane that is not live.
#if IS_COMPOSITION || IS_MESH
#define IS_SCENE 1
#else
#define IS_SCENE 0
#endif

// No march is longer than this, so that no t overflows, nor the square of a composition's point.
#define HORIZON (IS_COMPOSITION ? 0x1p62F : 0x1p77F)

// The ray as the march sees it: from the box's entry as a new origin, measured from the shape's anchor, with
// a unit direction. Otherwise a far ray's steps would be lost in rounding. With no box, the new origin is the
// point of the interval that is nearest to t = 0, and a ray that begins behind it begins at a negative
// distance.
typedef struct march_ray {
    vec3 start, direction;
    real length; // Negative if there is nothing to march.
    real drift;  // How far rounding may have moved the start.
    real side;   // 1 if the march starts outside, -1 inside.
} march_ray;

typedef struct march_state {
    real distance;
    real clearance; // The value there times the side: negative once the surface is crossed.
    real stride;    // The next step. Infinite once it is certain that the ray never comes closer.
    real steps;
} march_state;

// What turns a distance along the march back into an answer.
typedef struct march_mapping {
    real t, t_per_distance, first_t, tmax;
    mask supported, at_tmin;
} march_mapping;

INLINE real value_along(const rg_shape *shape, const march_ray *c, real distance, mask live) {
    return value_of_lanes(shape, along(c->start, c->direction, distance), live);
}

// A point is off by u for each of the origin, the unit direction, the distance and their sum: 4u of the
// longest.
#define POINT_ROUNDING 0x1p-22F

// The last one lands on the end of the ray, and after that there is none.
INLINE real fixed_stride(const march_ray *c, real distance, real clearance, march_plan plan) {
    real left = c->length - distance;
    real stride = vmax(clearance * plan.per_slope, vmin(left * (1 - 0x1p-23F), splat(plan.step)));
    return vselect(below(c->length * POINT_ROUNDING, left), stride, splat(FLT_MAX));
}

// How far the difference of two values may be off. A scene's point is rounded again in each part's frame.
INLINE real value_rounding(const rg_shape *shape, const march_ray *c, real distance) {
    real size = shape->prepared.diagonal > 0 && !IS_SCENE
                    ? splat(shape->prepared.diagonal)
                    : vfma(c->drift, splat(1 / POINT_ROUNDING), vabs(distance));
    return size * (IS_SCENE ? 2 * POINT_ROUNDING : POINT_ROUNDING);
}

// A long stride ends where the value is sure to be no less than this share of the tolerance. It is above the
// half at which a ray must stop, and within the band, so that the march arrives.
#define AIM 0.6F

// The stride from a point of this clearance, where no bound ahead is taken.
INLINE real simple_stride(const rg_shape *shape, const march_ray *c, real distance, real clearance, mask live,
                          march_plan plan) {
#if IS_SCENE
    if (plan.style == LONG_STRIDES) {
        real level = vfma(splat(AIM), splat(plan.tolerance), value_rounding(shape, c, distance));
        return vmax(run_above(shape, along(c->start, c->direction, distance), c->direction, level,
                              opposite(sign_set(c->side)), live & at_most(splat(plan.tolerance), clearance)),
                    clearance);
    }
#else
    (void)shape;
    (void)live;
#endif
    return plan.style == FIXED_STEPS ? fixed_stride(c, distance, clearance, plan) : clearance;
}

INLINE real first_distance(const march_mapping *d) {
    return vselect(below(d->first_t, d->t), (d->first_t - d->t) / d->t_per_distance, splat(0));
}

INLINE march_mapping begin_march(const rg_shape *shape, ray_lanes ray, march_plan plan, march_ray *c,
                                 march_state *p) {
    const rg_prepared *known = &shape->prepared;
    vec3 origin = minus(ray.origin, splat3(known->anchor));
    span box =
        known->diagonal > 0
            ? grown_box_span(known->lower, known->upper,
                             plan.tolerance + (IS_SCENE ? rounding_within(known->lower, known->upper) : 0),
                             origin, ray.direction)
            : (span){splat(-INFINITY), splat(INFINITY)};
    span cut = within(box, (span){ray.tmin, ray.tmax});
    real speed = vsqrt(dot(ray.direction, ray.direction));
    real base = known->diagonal > 0 ? cut.enter : vmax(cut.enter, vmin(cut.leave, splat(0)));
    march_mapping d = {base,     1.0F / speed,      cut.enter,
                       ray.tmax, is_supported(ray), at_most(box.enter, ray.tmin)};
    d.supported &= below(splat(0), splat(plan.max_steps));
    if (known->diagonal == 0) {
        d.supported &= at_most(vabs(ray.tmin) * speed, splat(RG_MAX_LENGTH));
    }
    mask open = d.supported & at_most(cut.enter, cut.leave) & below(cut.enter, ray.tmax);
    c->start = along(origin, ray.direction, base);
    c->direction = times(ray.direction, d.t_per_distance);
    c->length = vselect(open, vmin((cut.leave - base) * speed, splat(HORIZON)), splat(-1));
    c->drift = POINT_ROUNDING * vmax(vabs(base) * speed, vsqrt(dot(origin, origin)));
    real distance = first_distance(&d);
    real first =
        known->diagonal > 0 ? value_of_lanes(shape, c->start, open) : value_along(shape, c, distance, open);
    c->side = with_sign_of(splat(1), first);
    *p = (march_state){distance, vabs(first), simple_stride(shape, c, distance, vabs(first), open, plan),
                       splat(0)};
    return d;
}

// The band is never thinner than the rounding of the point. So every step moves the ray, none can jump a flat
// box, and a ray does not crawl through a gap that rounding made.
INLINE real band_at(const march_ray *c, real distance, march_plan plan) {
    return vmax(vfma(vabs(distance), splat(POINT_ROUNDING), c->drift), splat(plan.tolerance));
}

INLINE mask is_clear(const march_ray *c, const march_state *p, march_plan plan) {
    return plan.style == FIXED_STEPS ? below(splat(0), p->clearance)
                                     : at_most(band_at(c, p->distance, plan), p->clearance);
}

INLINE mask stays_in_range(const march_ray *c, const march_state *p) {
    return at_most(p->distance + p->stride, c->length);
}

INLINE mask is_marching(const march_ray *c, const march_state *p, march_plan plan) {
    return is_clear(c, p, plan) & stays_in_range(c, p) & below(p->steps, splat(plan.max_steps));
}

// A composition's long strides cost twice as much, and most rays are done in this many plain steps. Rays that
// are marched together have all taken the same number. The last quarter of the budget is plain steps too, so
// that a ray which gains nothing from long strides still gets well past half of the plain march's budget.
#define PLAIN_FIRST 6.0F

// How many times its last stride it looks ahead.
#define AHEAD 6.0F

#if IS_COMPOSITION
// Takes the value and a bound on it for some way ahead, which costs two values of each part.
INLINE void long_step(const rg_shape *shape, const march_ray *c, march_state *p, real distance, mask marching,
                      march_plan plan) {
    real behind = vmax(p->clearance, splat(plan.tolerance));
    segment_query view = {along(c->start, c->direction, distance),
                          c->direction,
                          vmin(p->stride * AHEAD, splat(tape_of(shape)->farthest_look)),
                          behind,
                          1.0F / behind,
                          value_rounding(shape, c, distance)};
    bounded found = bound_ahead(shape, &view, opposite(sign_set(c->side)), marching);
    real clearance = found.value * c->side;
    real room = vmax(clearance - vfma(splat(AIM), splat(plan.tolerance), view.rounding), splat(0));
    real fall = clearance - found.end * c->side;
    real reach =
        vselect(at_most(fall, room), view.ahead + (room - vmax(fall, splat(0))), view.ahead * room / fall);
    p->clearance = vselect(marching, clearance, p->clearance);
    p->stride = vselect(marching, vmax(reach, simple_stride(shape, c, distance, clearance, marching, plan)),
                        p->stride);
    p->steps = vselect(marching, vmin(p->steps + 2.0F, splat(plan.max_steps)), p->steps);
}
#else
// Outside, the value is convex along the ray: it stays above the line through its last two samples.
INLINE void long_step(const rg_shape *shape, const march_ray *c, march_state *p, real distance, mask marching,
                      march_plan plan) {
    vec3 point = along(c->start, c->direction, distance);
    real clearance = value_of_lanes(shape, point, marching) * c->side;
    real rounding = value_rounding(shape, c, distance);
    real room = vmax(clearance - vfma(splat(AIM), splat(plan.tolerance), rounding), splat(0));
    // On an unbounded shape the bound grows along the ray, and excuses a slope this slight. Behind the origin
    // it shrinks, and the earlier value was rounded by as much more.
    real slope =
        shape->prepared.diagonal > 0
            ? splat(0)
            : vselect(at_most(p->stride, distance), splat(-2 * POINT_ROUNDING), splat(2 * POINT_ROUNDING));
    real fall = vfma(p->stride, slope, p->clearance - clearance + rounding);
#if IS_CONCAVE
    // Less a parabola: the root of room - slope x - x (x + stride) / (2 limit).
    real limit = convex_reach(shape, point);
    real lead = vfma(fall, limit / p->stride, 0.5F * p->stride);
    real reach =
        vselect(at_most(p->stride, limit),
                vmin(vsqrt(vfma(lead, lead, 2.0F * limit * room)) * (1 - 0x1p-20F) - lead, limit), splat(0));
#else
    real reach = vselect(below(splat(0), fall), room * p->stride / fall, splat(INFINITY));
#endif
    p->stride = vselect(marching, vselect(sign_set(c->side), clearance, vmax(reach, clearance)), p->stride);
    p->clearance = clearance;
    p->steps = vselect(marching, p->steps + 1.0F, p->steps);
}
#endif

// A lane that has stopped stays as it is.
INLINE void step(const rg_shape *shape, const march_ray *c, march_state *p, mask marching, march_plan plan) {
    // From behind the origin, a stride is rounded more coarsely than where it lands, and could jump a thin
    // part.
    real stride = p->stride;
    if (IS_COMPOSITION && shape->prepared.diagonal == 0 && plan.style != FIXED_STEPS) {
        stride = vmax(vfma(vmin(p->distance, splat(0)), splat(0x1p-20F), stride), stride * 0.5F);
    }
    p->distance = vselect(marching, p->distance + stride, p->distance);
    if (plan.style == LONG_STRIDES && !IS_MESH &&
        (!IS_COMPOSITION || any(marching & at_most(splat(PLAIN_FIRST), p->steps) &
                                below(p->steps, splat(0.75F * plan.max_steps))))) {
        long_step(shape, c, p, p->distance, marching, plan);
        return;
    }
    real clearance = value_along(shape, c, p->distance, marching) * c->side;
    p->clearance = IS_SCENE ? vselect(marching, clearance, p->clearance) : clearance;
    // The step that crossed is kept, to be bisected.
    mask strides = plan.style == FIXED_STEPS ? marching & is_clear(c, p, plan) : marching;
    stride = simple_stride(shape, c, p->distance, p->clearance, marching, plan);
    p->stride = plan.style == PLAIN_STEPS ? stride : vselect(strides, stride, p->stride);
    p->steps = vselect(marching, p->steps + 1.0F, p->steps);
}

// Narrows a change of sign to less than the tolerance, and returns its near end.
INLINE real bisect(const rg_shape *shape, const march_ray *c, real near, real far, float tolerance) {
    for (;;) {
        real middle = (near + far) * 0.5F;
        mask wide = at_most(splat(tolerance), far - near) & below(near, middle) & below(middle, far);
        if (!any(wide)) {
            return near;
        }
        mask beyond = below(value_along(shape, c, middle, wide) * c->side, splat(0));
        far = vselect(wide & beyond, middle, far);
        near = vselect(wide & opposite(beyond), middle, near);
    }
}

INLINE real difference_across(const rg_shape *shape, vec3 point, rg_vec3 axis, real reach, mask live) {
    return value_of_lanes(shape, along(point, splat3(axis), reach), live) -
           value_of_lanes(shape, along(point, splat3(axis), -reach), live);
}

INLINE vec3 gradient_normal(const rg_shape *shape, vec3 point, float tolerance, mask live) {
    real reach = splat(tolerance);
    return unit_vector((vec3){difference_across(shape, point, (rg_vec3){1, 0, 0}, reach, live),
                              difference_across(shape, point, (rg_vec3){0, 1, 0}, reach, live),
                              difference_across(shape, point, (rg_vec3){0, 0, 1}, reach, live)});
}

INLINE outcome end_march(const rg_shape *shape, const march_mapping *d, const march_ray *c, march_state p,
                         march_plan plan, bool with_normal) {
    mask open = at_most(splat(0), c->length);
    mask arrived = open & opposite(is_clear(c, &p, plan));
    // A ray that recedes past the horizon with no end to its interval would go on until its budget ran out.
    mask endless = open & opposite(arrived) & at_most(splat(INFINITY), d->tmax) &
                   at_most(splat(HORIZON), c->length) & below(p.stride, splat(INFINITY));
    mask spent = endless | (open & opposite(arrived) & stays_in_range(c, &p));
    p.steps = vselect(endless, splat(plan.max_steps), p.steps);
    bool fixed = plan.style == FIXED_STEPS;
    mask crossed = arrived & below(p.clearance, splat(fixed ? 0 : -plan.tolerance));
    if (any(crossed)) {
        // Steps by the value leave the ray clear behind them, so their bracket may begin at its start.
        real near = fixed ? vmax(p.distance - p.stride, first_distance(d)) : first_distance(d);
        p.distance = bisect(shape, c, vselect(crossed, near, p.distance), p.distance, plan.tolerance);
    }
    real t = vselect(at_most(p.steps, splat(0)), d->first_t,
                     vmax(vfma(p.distance, d->t_per_distance, d->t), d->first_t));
    mask hit = arrived & below(t, d->tmax);
    outcome result = {.steps = p.steps, .entering = hit & below(splat(0), c->side)};
    // A value that is NaN is the fault of the shape.
    mask valid = d->supported & opposite(open & opposite(neither_nan(p.clearance, p.clearance)));
    hit &= valid;
    result.status =
        vselect(valid, vselect(hit, splat(RG_HIT), vselect(spent, splat(RG_UNRESOLVED), splat(RG_MISS))),
                splat(RG_INVALID));
    result.t = vselect(valid, vselect(hit | spent, vmin(t, d->tmax), splat(INFINITY)), splat(NAN));

    // A ray that starts on the surface is entering if the value falls ahead of it.
    mask on_surface = hit & d->at_tmin & at_most(p.steps, splat(0));
    if (any(on_surface)) {
        mask falling =
            below(value_along(shape, c, p.distance + plan.tolerance, on_surface), p.clearance * c->side);
        result.entering = (on_surface & falling) | (opposite(on_surface) & result.entering);
    }
    if (with_normal && any(hit)) {
        vec3 normal = gradient_normal(shape, along(c->start, c->direction, p.distance), plan.tolerance, hit);
        result.normal = vselect3(hit, normal, result.normal);
    }
    return result;
}

// The whole march of one ray.
INLINE outcome march_alone(const rg_shape *shape, ray_lanes ray, bool with_normal, march_plan plan) {
    march_ray c;
    march_state p;
    march_mapping d = begin_march(shape, ray, plan, &c, &p);
    while (any(is_marching(&c, &p, plan))) {
        step(shape, &c, &p, sign_set(splat(-1)), plan);
    }
    return end_march(shape, &d, &c, p, plan, with_normal);
}

#endif
