// Telling a skin from a surface. Where two faces coincide but go through different arithmetic, their
// crossings differ by rounding, and the whole seems to change sides between them. The parts' values show that
// no point there is surely on the other side.
#ifndef RG_SKINS_H
#define RG_SKINS_H

#include "states.h"

// A boolean's operands that matter from t to a horizon, each with the lanes in which it may.
typedef struct near_operands {
    uint32_t operand;
    mask live;
    listed_operands list;
    unsigned lanes_left; // Whose rays are yet to go through the tree, or are on their way.
    bool is_piercing;
    piercing walk;
} near_operands;

INLINE void begin_near_operands(near_operands *near, const instruction *in, mask live) {
    near->live = live;
    near->list = (listed_operands){0};
    near->lanes_left = in->tree && in->tree->nodes ? distinct_lanes(live) : 0;
    near->is_piercing = false;
}

static bool pierce_next_lane(near_operands *near, const traversal *v, uint32_t at, real t, real horizon) {
    for (; near->lanes_left; near->lanes_left &= near->lanes_left - 1) {
        int lane = __builtin_ctz(near->lanes_left);
        if (!near->is_piercing) {
            begin_piercing(&near->walk, v, &v->tape->code[at], lane, t[lane]);
        }
        near->is_piercing = pierce_next(&near->walk, horizon[lane]);
        if (near->is_piercing) {
            near->operand = near->walk.item;
            near->live = mask_of_bits(DISTINCT_LANES == 1 ? ~0U : 1U << lane);
            return true;
        }
    }
    return false;
}

INLINE bool next_near_operand(near_operands *near, const traversal *v, uint32_t at, real t, real horizon) {
    if (list_next(&near->list, v->tape->code, at)) {
        near->operand = near->list.operand;
        return true;
    }
    return near->lanes_left && pierce_next_lane(near, v, at, t, horizon);
}

// The point at t along the ray, moved aside.
typedef struct ray_point {
    real t;
    vec3 aside;
} ray_point;

INLINE vec3 point_for(const traversal *v, const instruction *part, ray_point p) {
    return minus(along(origin_for(v, part), v->ray.direction, p.t), negated(p.aside));
}

INLINE const instruction *leaf_of_solid(const instruction *in) {
    return in->op == OP_SHELL ? in + 1 : in;
}

// Of the part's own solid, before its sign turns that inside out. The origin goes into a leaf's frame first,
// so that a part far from (0, 0, 0) is not blurred by the size of its coordinates.
static real part_value(const traversal *v, uint32_t at, ray_point p, mask live) {
    const instruction *in = &v->tape->code[at];
    if (in->marched) {
        vec3 point = point_for(v, in, p);
        return tape_value(v->tape->code, at, point.x, point.y, point.z, live) * in->sign;
    }
    const instruction *leaf = leaf_of_solid(in);
    vec3 onward = turned(&leaf->turn, along(p.aside, v->ray.direction, p.t));
    vec3 own = along(own_point(leaf, origin_for(v, in)), onward, splat(leaf->per_scale));
    real value = value_of_leaf(&leaf->shape, own, live) * leaf->amount;
    return signed_value(in, leaf == in ? value : vabs(signed_value(leaf, value))) * in->sign;
}

// How far rounding may move that value: u each for the turn, the shift, the step along the ray and the value
// itself, of the longest length that they handle. The bound lets a part move four times as far.
INLINE real part_rounding(const traversal *v, const instruction *in, real t) {
    real longest = vmax(vabs(t) * vsqrt(dot(v->ray.direction, v->ray.direction)), splat(in->span_of_numbers));
    vec3 origin = origin_for(v, in);
    if (in->rounds_origin) {
        longest = vmax(longest, vsqrt(dot(origin, origin)));
    }
    if (!in->marched) {
        vec3 own = own_point(leaf_of_solid(in), origin);
        longest = vmax(longest, vsqrt(dot(own, own)) * leaf_of_solid(in)->amount);
    }
    return in->quality == RG_NOT_A_DISTANCE ? splat(0) : longest * 0x1p-22F;
}

// The parts whose surfaces pass through a hit.
typedef struct meeting {
    real count;
    mask has_loose_part;
    real rounding; // The greatest of theirs.
} meeting;

INLINE mask may_leave_skin(meeting parts) {
    return parts.has_loose_part & below(splat(1), parts.count);
}

INLINE mask is_in_box(const rg_box *box, vec3 p, real margin) {
    vec3 lower = {splat(box->lower[0]), splat(box->lower[1]), splat(box->lower[2])};
    vec3 upper = {splat(box->upper[0]), splat(box->upper[1]), splat(box->upper[2])};
    return at_most(vmax(vmax(lower.x - p.x, p.x - upper.x), vmax(lower.y - p.y, p.y - upper.y)), margin) &
           at_most(vmax(lower.z - p.z, p.z - upper.z), margin);
}

// A hit may be off its own part by the bound, which is four roundings, and a larger part may own it. So each
// is asked with the rounding of the one that does, if that is more.
static void find_meeting(const traversal *v, uint32_t at, real t, real cause, real cause_rounding, mask live,
                         meeting *found) {
    const instruction *in = &v->tape->code[at];
    if (is_boolean(in)) {
        near_operands near;
        for (begin_near_operands(&near, in, live); next_near_operand(&near, v, at, t, t);) {
            find_meeting(v, near.operand, t, cause, cause_rounding, near.live, found);
        }
        return;
    }
    ray_point p = {t};
    real rounding = part_rounding(v, in, t);
    real reach = (rounding + cause_rounding) * 4.0F;
    mask meets = live & equal(cause, splat((float)at));
    mask asked = live & opposite(meets) & is_in_box(&in->reach, point_for(v, in, p), reach);
    if (any(asked)) {
        meets |= asked & at_most(vabs(part_value(v, at, p, asked)), reach);
    }
    found->count = vselect(meets, found->count + 1.0F, found->count);
    found->has_loose_part |= in->is_loose ? meets : no_lanes();
    found->rounding = vselect(meets, vmax(rounding, found->rounding), found->rounding);
}

INLINE meeting parts_meeting_at(const traversal *v, real t, real cause, mask live) {
    real cause_rounding = splat(0);
    for (cause_group group = cause_groups(cause, live); next_group(&group, cause);) {
        cause_rounding = vselect(group.lanes, part_rounding(v, &v->tape->code[group.at], t), cause_rounding);
    }
    meeting found = {splat(0), no_lanes(), splat(0)};
    find_meeting(v, 0, t, cause, cause_rounding, live, &found);
    return found;
}

// The first t after this one at which any part may change, whether or not that changes the whole.
static real next_crossing(traversal *v, uint32_t at, real t, real limit, mask live) {
    const instruction *in = &v->tape->code[at];
    if (!is_boolean(in)) {
        return vselect(live, vmin(state_of(v, at, t, limit, live).next, limit), limit);
    }
    near_operands near;
    for (begin_near_operands(&near, in, live); next_near_operand(&near, v, at, t, limit);) {
        limit = next_crossing(v, near.operand, t, limit, near.live);
    }
    return limit;
}

// Toward a corner of a cube. Corners k and 7 - k are opposite.
enum { CORNERS = 8 };

INLINE ray_point toward_corner(ray_point p, int corner, real by) {
    vec3 signs = splat3((rg_vec3){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1});
    return (ray_point){p.t, along(p.aside, signs, by)};
}

// Six roundings along each axis lead at least three deep, even into a square edge that is turned.
#define PROBE_ROUNDINGS 6.0F

// Whether the part is too thin here to have a point that is surely inside.
static mask is_thin_at(const traversal *v, uint32_t at, ray_point p, real rounding, mask live) {
    for (int corner = 0; corner < CORNERS && any(live); corner++) {
        real value = part_value(v, at, toward_corner(p, corner, rounding * PROBE_ROUNDINGS), live);
        live &= below(rounding * -2.5F, value);
    }
    return live;
}

// A point within rounding of a surface is on neither.
typedef struct sure_sides {
    mask inside, outside;
} sure_sides;

// A wall is still a wall however thin: a point is in it if the roundings of its span and its value may hide
// that.
static sure_sides sides_of_part(const traversal *v, uint32_t at, ray_point p, mask live) {
    real rounding = part_rounding(v, &v->tape->code[at], p.t);
    real value = part_value(v, at, p, live);
    mask in_wall = is_thin_at(v, at, p, rounding, live & below(vabs(value), rounding * 2.0F));
    return (sure_sides){below(value, -rounding) | in_wall, below(rounding, value) & opposite(in_wall)};
}

static sure_sides sides_at(const traversal *v, uint32_t at, ray_point p, mask live) {
    const instruction *in = &v->tape->code[at];
    sure_sides all = {no_lanes(), live};
    if (is_boolean(in)) {
        near_operands near;
        for (begin_near_operands(&near, in, live); next_near_operand(&near, v, at, p.t, p.t);) {
            sure_sides operand = sides_at(v, near.operand, p, near.live);
            all.inside |= near.live & operand.inside;
            all.outside &= opposite(near.live) | operand.outside;
        }
    } else {
        all = sides_of_part(v, at, p, live);
    }
    return in->sign < 0 ? (sure_sides){all.outside, all.inside} : all;
}

INLINE mask is_surely_across(const traversal *v, ray_point p, mask from_inside, mask live) {
    if (!any(live)) {
        return live;
    }
    sure_sides sure = sides_at(v, 0, p, live);
    return live & ((from_inside & sure.outside) | (opposite(from_inside) & sure.inside));
}

// Whether the ray has really changed sides at t. If it runs between two parts that abut, it is surely in
// neither, but points on both sides of it are. Along a real face, one side is.
static mask has_crossed_at(const traversal *v, real t, real rounding, mask runs_along, mask from_inside,
                           mask live) {
    ray_point p = {t};
    mask crossed = is_surely_across(v, p, from_inside, live);
    real by = rounding * PROBE_ROUNDINGS;
    for (int corner = 0; corner < CORNERS / 2; corner++) {
        live &= opposite(crossed);
        mask one = is_surely_across(v, toward_corner(p, corner, by), from_inside, live);
        crossed |= one & runs_along;
        crossed |= is_surely_across(v, toward_corner(p, CORNERS - 1 - corner, by), from_inside,
                                    live & (one ^ runs_along));
    }
    return crossed;
}

// Whether at least so many corners of a small cube about the point are surely across.
static mask has_corners_across(const traversal *v, real t, real rounding, float enough, mask from_inside,
                               mask live) {
    real count = splat(0);
    for (int corner = 0; corner < CORNERS; corner++) {
        ray_point p = toward_corner((ray_point){t}, corner, rounding * PROBE_ROUNDINGS);
        mask across = is_surely_across(v, p, from_inside, live & below(count, splat(enough)));
        count = vselect(across, count + 1.0F, count);
    }
    return live & at_most(splat(enough), count);
}

// A ray that grazes a skin may pass over its rim onto the real face with no crossing to mark that. Four
// corners are across on a face, and two at its rim.
static real end_of_skin(const traversal *v, real on_skin, real across, real rounding, mask from_inside,
                        mask live) {
    real speed = vsqrt(dot(v->ray.direction, v->ray.direction));
    for (;;) {
        real middle = on_skin * 0.5F + across * 0.5F;
        live &= below(rounding, vabs(across - on_skin) * speed) &
                opposite(equal(on_skin, middle) | equal(middle, across));
        if (!any(live)) {
            return across;
        }
        mask is_on_face = has_corners_across(v, middle, rounding, 3, from_inside, live);
        across = vselect(is_on_face, middle, across);
        on_skin = vselect(live & opposite(is_on_face), middle, on_skin);
    }
}

// Whether a hit may be moved to the rim. A sharp wedge has no corner across at its edge either, but there the
// ray soon leaves the face that it met. On a curved face the normal would be left behind, so a short move is
// more likely to harm a wedge than to mend a skin.
static mask may_move_to(const traversal *v, real rim, real t, real cause, mask live) {
    real distance = vabs(rim - t) * vsqrt(dot(v->ray.direction, v->ray.direction));
    mask may_move = no_lanes();
    for (cause_group group = cause_groups(cause, live); next_group(&group, cause);) {
        const instruction *in = &v->tape->code[group.at];
        real rounding = part_rounding(v, in, rim);
        mask is_on = group.lanes &
                     at_most(vabs(part_value(v, group.at, (ray_point){rim}, group.lanes)), rounding * 2.0F);
        may_move |= in->is_curved ? is_on & below(rounding * 0x1p10F, distance) : is_on;
    }
    return may_move;
}

#endif
