// The plain march on lanes, for the shape whose value() is in scope: plan a course, step along it, conclude.
#ifndef RG_MARCH_STEPS_H
#define RG_MARCH_STEPS_H

#include "crossing.h"

// No course is longer than this, so that no t overflows.
#define HORIZON 0x1p77F

// The ray as the march sees it: from the box's entry as a new origin, measured from the shape's anchor, with
// a unit direction. Otherwise a far ray's steps would be lost in rounding.
typedef struct course {
    vec3 start, direction;
    real length; // Negative if there is nothing to march.
    real drift;  // How far rounding may have moved the start.
    real side;   // 1 if the march starts outside, -1 inside.
} course;

typedef struct progress {
    real distance;
    real clearance; // The value there times the side: negative once the surface is crossed.
    real steps;
} progress;

// What turns a distance along the course back into an answer.
typedef struct departure {
    real t, t_per_distance, tmax;
    mask supported, at_tmin;
} departure;

INLINE real value_along(const rg_shape *shape, const course *c, real distance) {
    return value(shape, along(c->start, c->direction, distance));
}

// The span of the bounding box grown by the tolerance, widened by the rounding of its own ends.
INLINE span box_span(const rg_shape *shape, vec3 origin, vec3 direction, float tolerance) {
    span inside = {splat(-INFINITY), splat(INFINITY)};
    if (shape->prepared.diagonal > 0) {
        vec3 low = splat3(shape->prepared.lower);
        vec3 high = splat3(shape->prepared.upper);
        inside = within(slab(low.x - tolerance, high.x + tolerance, origin.x, direction.x), inside);
        inside = within(slab(low.y - tolerance, high.y + tolerance, origin.y, direction.y), inside);
        inside = within(slab(low.z - tolerance, high.z + tolerance, origin.z, direction.z), inside);
        inside.enter *= 1.0F - with_sign_of(splat(0x1p-22F), inside.enter);
        inside.leave *= 1.0F + with_sign_of(splat(0x1p-22F), inside.leave);
    }
    return inside;
}

INLINE departure depart(const rg_shape *shape, ray_lanes ray, march_plan plan, course *c, progress *p) {
    vec3 origin = minus(ray.origin, splat3(shape->prepared.anchor));
    span box = box_span(shape, origin, ray.direction, plan.tolerance);
    span cut = within(box, (span){ray.tmin, ray.tmax});
    real speed = root(dot(ray.direction, ray.direction));
    departure d = {cut.enter, 1.0F / speed, ray.tmax, is_supported(ray), at_most(box.enter, ray.tmin)};
    d.supported &= below(splat(0), splat(plan.max_steps));
    if (shape->prepared.diagonal == 0) {
        d.supported &= at_most(magnitude(ray.tmin) * speed, splat(RG_MAX_LENGTH));
    }
    mask open = d.supported & at_most(cut.enter, cut.leave) & below(cut.enter, ray.tmax);
    c->start = along(origin, ray.direction, cut.enter);
    c->direction = times(ray.direction, d.t_per_distance);
    c->length = choose(open, lesser((cut.leave - cut.enter) * speed, splat(HORIZON)), splat(-1));
    c->drift = 0x1p-22F * greater(magnitude(cut.enter) * speed, root(dot(origin, origin)));
    real first = value(shape, c->start);
    c->side = with_sign_of(splat(1), first);
    *p = (progress){splat(0), magnitude(first), splat(0)};
    return d;
}

// The band is never thinner than the rounding of the point. So every step moves the ray, none can jump a flat
// box, and a ray does not crawl through a gap that rounding made.
INLINE mask is_clear(const course *c, const progress *p, march_plan plan) {
    return at_most(greater(fused(p->distance, splat(0x1p-22F), c->drift), splat(plan.tolerance)),
                   p->clearance);
}

INLINE mask stays_on_course(const course *c, const progress *p) {
    return at_most(p->distance + p->clearance, c->length);
}

INLINE mask is_marching(const course *c, const progress *p, march_plan plan) {
    return is_clear(c, p, plan) & stays_on_course(c, p) & below(p->steps, splat(plan.max_steps));
}

// A lane that has stopped stays where it is.
INLINE void step(const rg_shape *shape, const course *c, progress *p, mask marching) {
    p->distance = choose(marching, p->distance + p->clearance, p->distance);
    p->steps = choose(marching, p->steps + 1.0F, p->steps);
    p->clearance = value_along(shape, c, p->distance) * c->side;
}

// Narrows a change of sign to less than the tolerance, and returns its near end. The course is clear before
// the last step, so the bracket may begin at its start.
INLINE real bisect(const rg_shape *shape, const course *c, real far, mask crossed, float tolerance) {
    real near = choose(crossed, splat(0), far);
    for (;;) {
        real middle = (near + far) * 0.5F;
        mask wide = at_most(splat(tolerance), far - near) & below(near, middle) & below(middle, far);
        if (!any(wide)) {
            return near;
        }
        mask beyond = below(value_along(shape, c, middle) * c->side, splat(0));
        far = choose(wide & beyond, middle, far);
        near = choose(wide & opposite(beyond), middle, near);
    }
}

INLINE real difference_across(const rg_shape *shape, vec3 point, rg_vec3 axis, real reach) {
    return value(shape, along(point, splat3(axis), reach)) - value(shape, along(point, splat3(axis), -reach));
}

INLINE vec3 gradient_normal(const rg_shape *shape, vec3 point, float tolerance) {
    real reach = splat(tolerance);
    vec3 rise = {difference_across(shape, point, (rg_vec3){1, 0, 0}, reach),
                 difference_across(shape, point, (rg_vec3){0, 1, 0}, reach),
                 difference_across(shape, point, (rg_vec3){0, 0, 1}, reach)};
    real steepest = greater(greater(magnitude(rise.x), magnitude(rise.y)), magnitude(rise.z));
    return normalised(times(rise, 1.0F / greater(steepest, splat(0x1p-126F))));
}

INLINE outcome conclude(const rg_shape *shape, const departure *d, const course *c, progress p,
                        march_plan plan, bool with_normal) {
    mask open = at_most(splat(0), c->length);
    mask arrived = open & opposite(is_clear(c, &p, plan));
    // A ray that recedes past the horizon with no end to its interval would go on until its budget ran out.
    mask endless =
        open & opposite(arrived) & at_most(splat(INFINITY), d->tmax) & at_most(splat(HORIZON), c->length);
    mask spent = endless | (open & opposite(arrived) & stays_on_course(c, &p));
    p.steps = choose(endless, splat(plan.max_steps), p.steps);
    mask crossed = arrived & at_most(p.clearance, splat(-plan.tolerance));
    if (any(crossed)) {
        p.distance = bisect(shape, c, p.distance, crossed, plan.tolerance);
    }
    real t = fused(p.distance, d->t_per_distance, d->t);
    mask hit = arrived & below(t, d->tmax);
    outcome result = {.steps = p.steps, .entering = hit & below(splat(0), c->side)};
    result.status = choose(hit, splat(RG_HIT), choose(spent, splat(RG_UNRESOLVED), splat(RG_MISS)));
    result.status = choose(d->supported, result.status, splat(RG_INVALID));
    result.t = choose(d->supported, choose(hit | spent, lesser(t, d->tmax), splat(INFINITY)), splat(NAN));

    // A ray that starts on the surface is entering if the value falls ahead of it.
    mask on_surface = hit & d->at_tmin & at_most(p.steps, splat(0));
    if (any(on_surface)) {
        mask falling = below(value_along(shape, c, splat(plan.tolerance)), p.clearance * c->side);
        result.entering = (on_surface & falling) | (opposite(on_surface) & result.entering);
    }
    if (with_normal && any(hit)) {
        vec3 normal = gradient_normal(shape, along(c->start, c->direction, p.distance), plan.tolerance);
        result.normal = choose3(hit, normal, result.normal);
    }
    return result;
}

#endif
