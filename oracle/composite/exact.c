// Rules 1 and 2 for a composition under the exact method, in which each part may move by its own epsilon. A
// point is surely inside if it is so with every part moved against that, and the stretch is subdivided until
// that is known for all of it.
#include "csg_check.h"

#include "oracle/internal.h"
#include "oracle/mesh/shells.h"

csg_check begin_csg_check(ray_check *c, bool marches_parts) {
    const assembly *a = assembly_of(c->shape);
    csg_check h = {c,
                   {a, marches_parts ? &c->rules->march : nullptr, exact3(c->given->origin),
                    .travel = exact(0), .position = exact(0)},
                   &a->root,
                   200 * working_bits()};
    return h;
}

place place_on_ray(csg_check *h, double from, double to) {
    const ray_check *c = h->check;
    enclosure *q = &h->enclosure;
    vec first = point_at(&c->ray, exact(from));
    vec last = from == to ? first : point_at(&c->ray, exact(to));
    num length = mul(sub(exact(to), exact(from)), c->ray.speed);
    q->travel = mul(absolute(hull(exact(from), exact(to))), c->ray.speed);
    q->position = hull(norm(first), norm(last));
    q->position = hull(positive_part(sub(q->position, length)), q->position);
    const part *root = &q->assembly->root;
    double of_marches = 0;
    if (q->march && q->assembly->largest_scale > 0) {
        of_marches = fmax(q->assembly->largest_scale, q->march->scale) *
                     (q->march->tolerance + (root->no_distance ? q->march->step : 0));
    }
    q->slack =
        fmax(root->steepness, 1) *
        (ERROR_LIMIT * (2 * high(c->gauge.base) + unit_roundoff() * high(add(q->travel, q->position))) +
         of_marches);
    return world_place(q, first, last, from == to);
}

num range_between(csg_check *h, double from, double to, int push, ends wanted) {
    number_mark mark = mark_numbers();
    place in_world = place_on_ray(h, from, to);
    place at = place_for(h->subject, &in_world);
    return kept_past(mark, enclose(&h->enclosure, h->subject, &at, push, wanted));
}

overrides parts_near(csg_check *h, double t, double margin) {
    overrides near = {.count = 0};
    csg_check looking = *h;
    looking.enclosure.nearby = &near;
    looking.enclosure.nearby_margin = margin;
    range_between(&looking, t, t, 0, BOTH_ENDS);
    return near;
}

double greatest_epsilon(const csg_check *h, const overrides *near, double t) {
    csg_check alone = *h;
    double greatest = 0;
    for (int i = 0; i < near->count; i++) {
        alone.subject = near->parts[i];
        num both_ways =
            sub(range_between(&alone, t, t, 1, BOTH_ENDS), range_between(&alone, t, t, -1, BOTH_ENDS));
        greatest = fmax(greatest, high(both_ways) / 2);
    }
    return greatest;
}

// A ray that started at the point would have an L of at least half of a part's extent. Where the part lies,
// and the transforms above it, add nothing.
double own_movement(const csg_check *h, const overrides *meeting, double t) {
    number_mark mark = mark_numbers();
    csg_check from_there = *h;
    vec point = place_on_ray(&from_there, t, t).from;
    enclosure *q = &from_there.enclosure;
    q->origin = point;
    q->travel = q->position = exact(0);
    place in_world = world_place(q, point, point, true);
    double most_moved = 0;
    for (int i = 0; i < meeting->count; i++) {
        const part *p = meeting->parts[i];
        place at = place_for(p, &in_world);
        at.lengths = exact(0);
        num both_ways = sub(enclose(q, p, &at, 1, BOTH_ENDS), enclose(q, p, &at, -1, BOTH_ENDS));
        most_moved = fmax(most_moved, high(both_ways) * at.stretch);
    }
    rewind_numbers(mark);
    return most_moved;
}

certainty find_below(csg_check *h, level_query sought, double from, double to, double *where) {
    number_mark mark = mark_numbers();
    bool clear =
        !(low(signed_by(sought.side, range_between(h, from, to, sought.push,
                                                   sought.side > 0 ? LOW_END : HIGH_END))) < sought.level);
    double half_way =
        split_between(from, to, high(h->check->gauge.base) / unit_roundoff() / low(h->check->ray.speed));
    bool last = to - from <= sought.resolution || !(from < half_way && half_way < to);
    *where = last ? to : half_way;
    bool found =
        !clear && (last || sought.resolution == 0) &&
        high(signed_by(sought.side, range_between(h, *where, *where, sought.push, BOTH_ENDS))) < sought.level;
    rewind_numbers(mark);
    if (clear || found || last || h->pieces_left-- <= 0) {
        if (clear) {
            return NO;
        }
        return found ? YES : UNSURE;
    }
    certainty first = find_below(h, sought, from, half_way, where);
    certainty second = first == YES ? YES : find_below(h, sought, half_way, to, where);
    return first > second ? first : second;
}

// How far the point is from the surface, times the limit over how far the parts may move: positive outside.
static num clearance_figure(csg_check *h, double t) {
    num raised = range_between(h, t, t, 1, BOTH_ENDS);
    num lowered = range_between(h, t, t, -1, BOTH_ENDS);
    return scaled(divide(add(raised, lowered), most(sub(raised, lowered), exact(0x1p-200))), ERROR_LIMIT);
}

// How surely some point of the stretch is on the side opposite to `side`. Below the limit it is given as 0.
static num surely_beyond(csg_check *h, int side, double from, double to) {
    num at_start = signed_by(-side, clearance_figure(h, from));
    if (exceeds(at_start, ERROR_LIMIT)) {
        return at_start;
    }
    double where = 0;
    certainty found = find_below(h, (level_query){side, side, 0, 0}, from, to, &where);
    return found == YES ? signed_by(-side, clearance_figure(h, where))
                        : hull(exact(0), exact(found == NO ? 0 : UNBOUNDED_ERROR));
}

// A tolerance excuses no doubt about the side on which the ray starts.
static num skip_error_from_start(csg_check *h, double from, double to) {
    const assembly *a = h->enclosure.assembly;
    if (!h->enclosure.march || a->largest_scale == 0 || a->root.no_distance) {
        return exact(0);
    }
    csg_check as_exact = *h;
    as_exact.enclosure.march = nullptr;
    num clearance = clearance_figure(&as_exact, from);
    if (within(absolute(clearance), ERROR_LIMIT) ||
        exceeds(absolute(clearance_figure(h, from)), ERROR_LIMIT)) {
        return exact(0);
    }
    return least(absolute(clearance), surely_beyond(h, estimate(clearance) > 0 ? 1 : -1, from, to));
}

static num composed_skip_error(csg_check *h, double from, double to) {
    h->enclosure.coarse = true;
    num error = surely_beyond(h, h->check->side, from, to);
    if (!exceeds(error, ERROR_LIMIT) && runs_along_inner_wall(h, h->check->side, from, to)) {
        error = exact(UNBOUNDED_ERROR);
    }
    error = within(error, ERROR_LIMIT) ? error : least(error, surely_beyond(h, -h->check->side, from, to));
    error = exceeds(error, ERROR_LIMIT) ? error : most(error, skip_error_from_start(h, from, to));
    error = exceeds(error, ERROR_LIMIT) || !skips_a_wall(h, from, to) ? error : exact(UNBOUNDED_ERROR);
    h->enclosure.coarse = false;
    return error;
}

// A march within the composition can have run out of steps only if it came close to its part.
static bool crawls(csg_check *h, const part *p, double from, double to) {
    if (p->scale == 0) {
        bool any = false;
        for (size_t i = 0; i < p->count && !any; i++) {
            any = crawls(h, &p->children[i], from, to);
        }
        return any;
    }
    csg_check alone = *h;
    alone.subject = p;
    const rg_march_options *march = h->enclosure.march;
    double near = 2 * high(mul(exact(to - from), h->check->ray.speed)) / march->max_steps;
    double where = 0;
    return (p->no_distance && near >= part_tolerance(&h->enclosure, p) / march->tolerance * march->step) ||
           (find_below(&alone, (level_query){1, -1, near, 0}, from, to, &where) != NO &&
            find_below(&alone, (level_query){-1, 1, near, 0}, from, to, &where) != NO);
}

static void judge_stop(csg_check *h, const answer *given, double from) {
    ray_check *c = h->check;
    float t = given->hit.t;
    if (given->hit.status == RG_UNRESOLVED) {
        bool spent = !(given->has & HAS_STEPS) || given->hit.steps >= c->rules->march.max_steps;
        if (!spent || !crawls(h, h->subject, from, t)) {
            record_fault(c, FAULT_GAVE_UP);
        }
    } else {
        num figure = absolute(clearance_figure(h, t));
        // Where parts are marched, the figure would be a share of their tolerance and not of rounding.
        (h->enclosure.march && h->enclosure.assembly->largest_scale > 0 ? record_if_broken : record_error)(
            c, FAULT_OFF_SURFACE, figure);
    }
    if (!exceeds(c->error, ERROR_LIMIT)) {
        record_error(c, FAULT_SKIPPED, composed_skip_error(h, from, t));
    }
    if (!exceeds(c->error, ERROR_LIMIT) && given->hit.status == RG_HIT) {
        judge_composed_hit(h, given);
    }
}

forcing judge_composition(ray_check *c, const answer *given) {
    csg_check h = begin_csg_check(c, given->marches_parts);
    double from = high(c->tmin);
    double to = high(c->tmax);
    forcing forced = {composed_skip_error(&h, from, to), exact(0)};
    if (within(forced.hit, ERROR_LIMIT)) {
        double where = 0;
        forced.miss = exact(find_below(&h, (level_query){c->side, -c->side, 0, 0}, from, to, &where) == NO
                                ? UNBOUNDED_ERROR
                                : 0);
    }
    h.pieces_left = begin_csg_check(c, given->marches_parts).pieces_left;
    if (given->hit.status == RG_MISS) {
        record_error(c, FAULT_MISSED, forced.hit);
    } else if (is_in_interval(c, given->hit.t)) {
        judge_stop(&h, given, fmin(from, given->hit.t));
    } else {
        record_fault(c, FAULT_INTERVAL);
    }
    // What is forced is only counted, so where that is in doubt it is not.
    forced.hit = low_end(forced.hit);
    return forced;
}

#ifndef ORACLE_MPFR
typedef struct side_change {
    double t; // Infinite if there is none.
    int side_before;
} side_change;

// The first point that is on the other side by more than rounding: faces that coincide leave a value of zero
// there, and no more.
static side_change first_side_change(csg_check *h, double least) {
    const ray_check *c = h->check;
    double resolution = least / high(c->ray.speed) / 4;
    h->pieces_left = 1 << 20;
    // The side is that of the first point which has one.
    double firsts[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 2; i++) {
        double where = 0;
        level_query sought = {1 - 2 * i, 0, -least, resolution};
        firsts[i] = find_below(h, sought, high(c->tmin) + 32 * resolution, high(c->tmax), &where) == YES
                        ? where
                        : INFINITY;
    }
    return (side_change){fmax(firsts[0], firsts[1]), firsts[0] > firsts[1] ? 1 : -1};
}

rg_hit TYPED(true_composed_hit)(const rg_shape *shape, const rg_ray *ray, double *unrounded_t) {
    rules exactly = {0};
    body b;
    make_body(&b, shape);
    ray_check c;
    begin_ray_check(&c, &exactly, shape, &b, ray, exact(0));
    csg_check h = begin_csg_check(&c, false);
    double least = 0x1p-44 * (high(c.gauge.base) / unit_roundoff() + high(norm(c.ray.origin)));
    h.enclosure.flat_growth = 4 * least;
    side_change first = first_side_change(&h, least);
    // Along an inner wall the value is zero, so there a ray just beside it is taken.
    if (runs_along_inner_wall(&h, first.side_before, high(c.tmin), fmin(first.t, high(c.tmax)))) {
        c = moved_aside(&c, times(exact3(PROBE), exact(256 * least)));
        first = first_side_change(&h, least);
    }
    *unrounded_t = first.t;
    rg_hit hit = {.status = RG_MISS, .t = INFINITY};
    if (first.t < ray->tmax) {
        hit = (rg_hit){RG_HIT, (float)first.t, .entering = first.side_before > 0, .exact = true};
        describe_crossing(&h, first.t, &hit);
    }
    has_given_up();
    return hit;
}
#endif
