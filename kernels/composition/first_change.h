// Where the whole first changes sides: the ray hops from each t at which it may to the next.
#ifndef RG_FIRST_CHANGE_H
#define RG_FIRST_CHANGE_H

#include "skins.h"

typedef struct change {
    mask found, stuck; // Or a marched part ran out of steps.
    real t, cause;
    real cause_t; // Where that is crossed.
} change;

INLINE change select_change(mask m, change yes, change no) {
    return (change){(m & yes.found) | (opposite(m) & no.found), (m & yes.stuck) | (opposite(m) & no.stuck),
                    vselect(m, yes.t, no.t), vselect(m, yes.cause, no.cause),
                    vselect(m, yes.cause_t, no.cause_t)};
}

static void seek_lost_wall(traversal *v, real t, mask from_inside, mask live);

// For rays that cross a part at t, and stay on their side of the whole.
INLINE void note_idle_crossing(traversal *v, real t, mask from_inside, mask live) {
    if (v->wall && any(live)) {
        seek_lost_wall(v, t, from_inside, live);
    }
}

// A marched part may step over a sliver in which another part's hop then lands. No part then owns the change,
// so it is looked for between the two hops.
static real unexplained_change(traversal *v, real near, real far, mask started_inside, mask lost,
                               real *cause) {
    for (;;) {
        real middle = near * 0.5F + far * 0.5F;
        lost &= sign_set(*cause) & below(near, middle) & below(middle, far);
        if (!any(lost)) {
            return far;
        }
        state there = state_of(v, 0, middle, middle, lost);
        mask changed = lost & (there.inside ^ started_inside);
        *cause = vselect(changed, there.cause, *cause);
        far = vselect(changed, middle, far);
        near = vselect(lost & opposite(changed), middle, near);
    }
}

// For rays that are on their first side until `next`. With no wish for it, the cause may be left out.
INLINE change hop_to_change(traversal *v, real t, real next, mask from_inside, mask live, bool wants_cause) {
    const rg_tape *tape = v->tape;
    real tmax = v->ray.tmax;
    change first = {no_lanes(), no_lanes(), t, splat(0)};
    real before = t;
    // Looking ahead is dear in a tree or a marched part, so there a hop is first checked without it.
    bool checks_first = tape->has_trees || tape->code->has_marched;
    for (live &= below(next, tmax); any(live); live &= below(next, tmax)) {
        before = vselect(live, first.t, before);
        first.t = vselect(live, next, first.t);
        first.stuck |= live & equal(first.t, v->stuck_at);
        live &= opposite(first.stuck);
        if (tape->is_ball_cloud && !wants_cause) {
            // From outside, the first hop is into a ball.
            first.found |= live & opposite(from_inside);
            live &= from_inside;
        }
        state now = whole_state(v, first.t, checks_first ? first.t : tmax, live);
        mask changed = live & (now.inside ^ from_inside);
        first.cause = vselect(changed, now.cause, first.cause);
        first.found |= changed;
        live &= opposite(changed);
        note_idle_crossing(v, first.t, from_inside, live);
        next = checks_first && any(live) ? state_of(v, 0, first.t, tmax, live).next : now.next;
    }
    if (tape->code->has_marched) {
        first.t = unexplained_change(v, before, first.t, from_inside, first.found, &first.cause);
    }
    if (tape->is_all_cached && wants_cause) {
        first.cause = state_of(v, 0, first.t, first.t, first.found).cause;
    }
    first.cause_t = first.t;
    return first;
}

// Where loose parts meet at a change, each stretch between two crossings of any parts is tried in its middle,
// until one is really across.
static change past_skins(traversal *v, change first, mask from_inside, mask doubted) {
    real t_per_distance = 1.0F / vsqrt(dot(v->ray.direction, v->ray.direction));
    mask first_changed_whole = doubted;
    for (change latest = first; any(doubted);) {
        meeting parts = parts_meeting_at(v, latest.t, latest.cause, doubted);
        doubted &= may_leave_skin(parts);
        if (!any(doubted)) {
            break;
        }
        // The rounding is 4u of this length. A ray that dips by over 16u is surely in after four of them.
        real size = parts.rounding * 0x1p22F * t_per_distance;
        real end = next_crossing(v, 0, latest.t, splat(INFINITY), doubted);
        real middle = latest.t + vmin((end - latest.t) * 0.5F, size * 4.0F);
        mask runs_along = below(size * 0x1p-10F, end - latest.t);
        mask crossed = has_crossed_at(v, middle, parts.rounding, runs_along, from_inside, doubted);
        mask on_skin =
            crossed & opposite(has_corners_across(v, first.t, parts.rounding, 1, from_inside, crossed));
        real rim = end_of_skin(v, first.t, middle, parts.rounding, from_inside, on_skin);
        first.t = vselect(may_move_to(v, rim, first.t, first.cause, on_skin), rim, first.t);
        doubted &= opposite(crossed);
        note_idle_crossing(v, latest.t, from_inside, doubted);
        mask may_stay = doubted & below(end, v->ray.tmax) & opposite(equal(end, v->stuck_at));
        state there = state_of(v, 0, end, end, may_stay);
        mask stays = may_stay & (there.inside ^ from_inside);
        latest = select_change(stays, (change){stays, no_lanes(), end, there.cause, end},
                               hop_to_change(v, end, end, from_inside, doubted & opposite(stays), true));
        // A crossing so soon after the whole has changed is of another part, and the first stays the hit.
        mask is_soon = first_changed_whole & below(end - first.t, size * 0x1p-10F);
        mask moves_on = doubted & opposite(stays & (is_soon | sign_set(there.cause)));
        first = select_change(moves_on, latest, first);
        first_changed_whole = (moves_on & opposite(stays)) | (opposite(moves_on) & first_changed_whole);
        doubted &= latest.found;
    }
    return first;
}

// Whether some point at t or beside it is surely on the given side.
INLINE mask touches_side(const traversal *v, real t, real rounding, mask inside, mask live) {
    mask at_t = is_surely_across(v, (ray_point){t}, opposite(inside), live);
    return at_t | has_corners_across(v, t, rounding, 1, opposite(inside), live & opposite(at_t));
}

// A ray that leaves a skin has either come over its rim, where the real change is, or started in it and on
// the wrong side.
static __attribute__((noinline)) change real_change(traversal *v, real start, change first, mask *from_inside,
                                                    mask doubted) {
    meeting parts = parts_meeting_at(v, first.t, first.cause, doubted);
    doubted &= may_leave_skin(parts);
    if (!any(doubted)) {
        return first;
    }
    mask leaves_skin = doubted & opposite(touches_side(v, first.t, parts.rounding, *from_inside, doubted));
    mask over_rim = touches_side(v, start, parts.rounding, *from_inside, leaves_skin);
    real rim = end_of_skin(v, first.t, start, parts.rounding, opposite(*from_inside), over_rim);
    first.t =
        vselect(may_move_to(v, rim, first.t, first.cause, over_rim), vmax(rim, just_after(start)), first.t);
    mask wrong_side = leaves_skin & opposite(over_rim);
    if (any(wrong_side)) {
        *from_inside ^= wrong_side;
        real next = state_of(v, 0, first.t, v->ray.tmax, wrong_side).next;
        first =
            select_change(wrong_side, hop_to_change(v, first.t, next, *from_inside, wrong_side, true), first);
    }
    return past_skins(v, first, *from_inside, doubted & first.found & opposite(over_rim));
}

// Also gives the side at tmin.
INLINE change first_change(traversal *v, mask live, bool wants_cause, mask *from_inside) {
    const rg_tape *tape = v->tape;
    for (uint32_t i = 0; tape->is_all_cached && i < tape->length; i++) {
        if (tape->code[i].op == OP_LEAF) {
            cached_span(v, &tape->code[i], 0);
        }
    }
    real t = vmax(v->ray.tmin, splat(-FLT_MAX));
    live &= below(t, v->ray.tmax);
    state start = whole_state(v, t, v->ray.tmax, live);
    v->cache_is_filled = true;
    *from_inside = start.inside;
    // From outside, only a cut can leave a skin.
    mask may_meet_skin = tape->has_cuts ? live : live & start.inside;
    bool checks_skins = tape->has_loose_parts && any(may_meet_skin);
    change first = hop_to_change(v, t, start.next, start.inside, live, wants_cause || checks_skins);
    return checks_skins ? real_change(v, t, first, from_inside, first.found & may_meet_skin) : first;
}

#endif
