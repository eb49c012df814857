// Far from (0, 0, 0), rounding can close a wall between two small parts, or a gap. The ray then crosses both
// at one place and stays on its side. Wherever it does so, the stretch about that place is traced again from
// there, on a tape that measures each part from its own centre.
#ifndef RG_LOST_WALLS_H
#define RG_LOST_WALLS_H

#include "first_change.h"
#include "hit_parts.h"
#include "new_origin.h"

// The far parts whose surfaces pass within reach of the ray's point at t.
typedef struct far_meeting {
    real t, reach;
    vec3 point;
    real count, radius; // The greatest of theirs.
} far_meeting;

static void count_far_parts(const traversal *v, uint32_t at, mask live, far_meeting *found) {
    const instruction *in = &v->tape->code[at];
    if (is_boolean(in)) {
        near_operands near;
        for (begin_near_operands(&near, in, live); next_near_operand(&near, v, at, found->t, found->t);) {
            count_far_parts(v, near.operand, near.live, found);
        }
        return;
    }
    if (in->far_radius == 0) {
        return;
    }
    real reach = found->reach + (in->blurs_alone ? in->span_of_numbers * 0x1p-19F : 0);
    live &= at_most(largest_component(minus(found->point, splat3(in->centre))), reach + in->far_radius);
    if (any(live)) {
        live &= at_most(vabs(part_value(v, at, (ray_point){found->t}, live)), reach);
        found->count = vselect(live, found->count + (in->blurs_alone ? 2.0F : 1.0F), found->count);
        found->radius = vselect(live, vmax(found->radius, splat(in->far_radius)), found->radius);
    }
}

// It moves the start of the ray's interval to the change.
static __attribute__((noinline)) change take_change(traversal *v, mask live, mask *from_inside) {
    change first = first_change(v, live, true, from_inside);
    v->ray.tmin = vselect(first.found, first.t, v->ray.tmin);
    return first;
}

// The first wall in the traversal's interval, for a ray that comes to it from the given side.
INLINE lost_wall first_wall(traversal *v, mask from_inside, mask live) {
    mask side;
    change entry = take_change(v, live, &side);
    // An interval that begins within rounding of a surface may begin across it.
    mask began_across = entry.found & (side ^ from_inside);
    if (any(began_across)) {
        entry = select_change(began_across, take_change(v, began_across, &side), entry);
    }
    change exit = take_change(v, entry.found, &side);
    mask is_wall = exit.found & (side ^ from_inside);
    outcome hit = {splat(RG_HIT), entry.cause_t, .entering = is_wall & opposite(from_inside)};
    describe_hits(v, &hit, is_wall, entry.cause);
    hit.t = entry.t;
    return (lost_wall){hit, vselect(is_wall, exit.t, splat(INFINITY))};
}

static __attribute__((noinline)) void seek_lost_wall(traversal *v, real t, mask from_inside, mask live) {
    const ray_lanes *ray = &v->ray;
    real speed = vsqrt(dot(ray->direction, ray->direction));
    // Each of two crossings may be off by the bound: 16u of the origin's coordinates and the way from there.
    far_meeting parts = {t, vfma(vabs(t), speed, vsqrt(dot(ray->origin, ray->origin))) * 0x1p-19F,
                         along(ray->origin, ray->direction, t), splat(0), splat(0)};
    count_far_parts(v, 0, live & equal(v->wall->end, splat(INFINITY)), &parts);
    live &= below(splat(1), parts.count);
    if (!any(live)) {
        return;
    }
    // The rest is itself off by u t |d|, but that moves the ray for all parts at once.
    vec3 origin_rest = along(minus(ray->origin, parts.point), ray->direction, t);
    traversal near = {v->tape->centred,  rebased(ray, t), v->plan,
                      .steps = v->steps, splat(NAN),      .origin_rest = &origin_rest};
    real half_stretch = (parts.radius + parts.reach) / speed;
    near.ray.tmin = vmax(near.ray.tmin, -half_stretch);
    near.ray.tmax = half_stretch;
    lost_wall wall = first_wall(&near, from_inside, live);
    live &= below(wall.end, splat(INFINITY));
    wall.hit.t += t;
    v->steps = near.steps;
    *v->wall = (lost_wall){select_outcome(live, &wall.hit, &v->wall->hit),
                           vselect(live, t + wall.end, v->wall->end)};
}

#endif
