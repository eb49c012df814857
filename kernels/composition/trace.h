// The exact query on a composition.
//
// Far along a ray, t is too coarse to hold the crossings of two parts apart, and the wall between them would
// be lost. So the far section of a ray is traced from a new origin among the parts.
#ifndef RG_TRACE_H
#define RG_TRACE_H

#include "lost_walls.h"

typedef struct section {
    outcome answer;
    mask from_inside;
} section;

INLINE section inlined_section(const rg_tape *tape, const ray_lanes *ray, real base, march_plan plan,
                               bool in_full, mask live) {
    span cache[CACHED_SPANS];
    mask is_rebased = below(splat(0), vabs(base));
    lost_wall wall;
    if (tape->centred) {
        wall = (lost_wall){.end = splat(INFINITY)};
    }
    traversal v = {tape,       any(is_rebased) ? rebased(ray, base) : *ray,
                   plan,       cache,
                   false,      splat(0),
                   splat(NAN), tape->centred ? &wall : nullptr};
    mask from_inside;
    change first = first_change(&v, live, in_full, &from_inside);
    real t = vselect(is_rebased, t_from_origin(ray, base, first.t), first.t);
    mask hit = first.found & below(t, ray->tmax);
    mask stuck = first.stuck & below(t, ray->tmax);
    outcome answer = {.status =
                          vselect(hit, splat(RG_HIT), vselect(stuck, splat(RG_UNRESOLVED), splat(RG_MISS))),
                      .t = first.cause_t,
                      .steps = v.steps,
                      .entering = hit & opposite(from_inside)};
    if (in_full) {
        describe_hits(&v, &answer, hit, first.cause);
    }
    answer.t = vselect(hit | stuck, t, splat(INFINITY));
    if (tape->centred) {
        // One that ends after the hit is that same surface, seen again.
        mask is_first = below(wall.end, vselect(hit | stuck, first.t, splat(INFINITY)));
        wall.hit.t = t_from_origin(ray, base, wall.hit.t);
        answer = select_outcome(is_first & below(wall.hit.t, ray->tmax), &wall.hit, &answer);
    }
    return (section){answer, from_inside};
}

static __attribute__((noinline)) section trace_section(const rg_tape *tape, const ray_lanes *ray, real base,
                                                       march_plan plan, bool in_full, mask live) {
    return inlined_section(tape, ray, base, plan, in_full, live);
}

// The far section begins at this share of the way to the new origin. From there on, lengths from the new
// origin are at most 1.2 times those from the old. No scene is likely to have a face just there.
#define NEAR_SHARE 0.45678F

// For rays that may meet parts near their own origin too, where only that is precise enough.
static __attribute__((noinline)) outcome trace_in_sections(const rg_tape *tape, const ray_lanes *ray,
                                                           real base, march_plan plan, bool in_full,
                                                           mask live, mask split) {
    real seam = base * NEAR_SHARE;
    mask far_is_first = split & sign_set(base);
    ray_lanes early = {ray->origin, ray->direction, ray->tmin, vmin(next_float(seam), ray->tmax)};
    mask has_early = split & below(ray->tmin, seam);
    section first =
        trace_section(tape, &early, vselect(far_is_first, base, splat(0)), plan, in_full, has_early);

    ray_lanes late = {ray->origin, ray->direction, vselect(has_early, seam, ray->tmin), ray->tmax};
    mask has_late = live & equal(first.answer.status, splat(RG_MISS)) & below(late.tmin, late.tmax);
    section second =
        trace_section(tape, &late, vselect(far_is_first, splat(0), base), plan, in_full, has_late);
    outcome answer = select_outcome(has_late, &second.answer, &first.answer);

    // A ray that is within rounding of a surface at the seam may be on two sides there.
    mask torn = has_early & has_late & (first.from_inside ^ second.from_inside);
    if (any(torn)) {
        section whole = trace_section(tape, ray, splat(0), plan, in_full, torn);
        answer = select_outcome(torn, &whole.answer, &answer);
    }
    return answer;
}

// Whether the shape's box begins before a point, along a direction. The slack of a sixteenth of its diagonal
// is for the tolerance of marched parts.
INLINE mask begins_before(const rg_prepared *box, vec3 point, vec3 direction) {
    vec3 lower = minus(splat3(box->lower), point);
    vec3 upper = minus(splat3(box->upper), point);
    vec3 first_corner = {vselect(sign_set(direction.x), upper.x, lower.x),
                         vselect(sign_set(direction.y), upper.y, lower.y),
                         vselect(sign_set(direction.z), upper.z, lower.z)};
    return below(dot(first_corner, direction), largest_component(direction) * (box->diagonal / 16));
}

// The new origin is the ray's nearest point to the tape's centre. Rounding it moves the ray by under u of its
// length, so it is taken only if that is under half the way there: the far section then moves by under uL.
// Within four extents of the parts, t is fine enough as it is.
INLINE outcome trace_solid_parts(const rg_shape *shape, const ray_lanes *ray, march_plan plan, bool in_full,
                                 mask live) {
    const rg_tape *tape = shape->as.composition->tape;
    real approach = dot(minus(splat3(tape->centre), ray->origin), ray->direction);
    real base = approach / dot(ray->direction, ray->direction);
    vec3 origin = along(ray->origin, ray->direction, base);
    real least_distance2 =
        vfma(dot(origin, origin), splat(4), splat(16 * tape->least_extent * tape->least_extent));
    real seam = base * NEAR_SHARE;
    mask points_away = sign_set(base);
    mask is_far =
        live & below(least_distance2, base * approach) & opposite(points_away & at_most(seam, ray->tmin));
    base = vselect(is_far, base, splat(0));
    mask split = is_far;
    if (any(is_far) && shape->prepared.diagonal > 0) {
        split &= begins_before(&shape->prepared, along(ray->origin, ray->direction, seam),
                               vselect3(points_away, negated(ray->direction), ray->direction));
    }
    return any(split) ? trace_in_sections(tape, ray, base, plan, in_full, live, split)
                      : inlined_section(tape, ray, base, plan, in_full, live).answer;
}

static outcome trace(const rg_shape *shape, const ray_lanes *ray, march_plan plan, bool in_full) {
    mask supported = is_supported(*ray);
    outcome answer = trace_solid_parts(shape, ray, plan, in_full, supported);
    answer.status = vselect(supported, answer.status, splat(RG_INVALID));
    answer.t = vselect(supported, answer.t, splat(NAN));
    if (shape->as.composition->sheets) {
        meet_sheets(shape->as.composition, ray, in_full, &answer);
    }
    return answer;
}

#endif
