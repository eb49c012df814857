// The rules for a marched answer on a shape whose value is a distance or a bound. See also fixed_steps.c.
#include "oracle/composite/assembly.h"
#include "ray_check.h"

// The bounding box along one world axis, measured from the anchor.
typedef struct extent {
    num from, to;
} extent;

static extent extent_along(const body *b, int axis) {
    vec forward = into_frame(b, coordinate_axis(axis));
    vec backward = reversed(forward);
    return (extent){neg(b->geometry->support(b, &backward)), b->geometry->support(b, &forward)};
}

num march_tolerance(const body *b, const rg_march_options *options) {
    num scale = exact(options->scale > 0 ? options->scale : 1);
    if (options->scale == 0 && !b->geometry->unbounded) {
        num diagonal2 = exact(0);
        for (int axis = 0; axis < 3; axis++) {
            extent e = extent_along(b, axis);
            diagonal2 = add(diagonal2, square(sub(e.to, e.from)));
        }
        scale = root(diagonal2);
    }
    return scaled(scale, options->tolerance);
}

static bool goes_by_sign(const ray_check *c) {
    return c->shape->kind == RG_COMPOSITION && assembly_of(c->shape)->root.no_distance;
}

static num epsilon_at(const ray_check *c, const gauge *g, num t) {
    return scaled(unit_at(c, g, t), ERROR_LIMIT);
}

// u L at a point one tolerance away from the ray.
static num unit_beside(const ray_check *c, num t) {
    return add(unit_at(c, &c->gauge, t), scaled(c->tolerance, unit_roundoff()));
}

// The error of still going at `t`, more than half the tolerance past a point within half the tolerance.
static num approach_error(const ray_check *c, const gauge *g, num t) {
    num half = halved(c->tolerance);
    num stop = sub(t, divide(add(half, epsilon_at(c, g, t)), c->ray.speed));
    if (!is_positive(sub(stop, c->start.t))) {
        return exact(0);
    }
    sample end = sample_at(c, stop);
    dip closest = deepest(c, g, &end, c->side, half, (goal){ERROR_LIMIT, INFINITY, ERROR_LIMIT});
    bool (*is_within_reach)(const body *, const vec *, int, num) = c->body->geometry->is_within_reach;
    if (is_within_reach) {
        vec point = point_at(&c->ray, closest.t);
        bool proven = exceeds(closest.depth, ERROR_LIMIT) &&
                      is_within_reach(c->body, &point, c->side, sub(half, epsilon_at(c, g, closest.t)));
        return proven ? least(closest.depth, divide(half, unit_at(c, g, closest.t))) : exact(0);
    }
    // The distance cannot fall below zero, however deep the ray goes.
    num on_the_way = least(closest.depth, divide(half, unit_at(c, g, closest.t)));
    return most(on_the_way, divide(sub(half, absolute(c->start.value)), unit_at(c, g, c->start.t)));
}

void judge_difference_normal(ray_check *c, const answer *given, vec rise, num unit) {
    // Both sides of |normal - g / |g|| <= 4 epsilon / |g| are multiplied by |g|, which may be zero.
    vec normal = exact3(given->hit.normal);
    record_if_broken(c, FAULT_NORMAL, divide(norm(minus(times(normal, norm(rise)), rise)), scaled(unit, 4)));
    record_if_broken(c, FAULT_NORMAL, normal_length_figure(normal));
}

// The sign of the value at the start says which it is. A hit at the start goes by the value a tolerance
// further on, which may be read by its sign or by its change.
static void judge_entering(ray_check *c, const answer *given) {
    int wrong_way = given->hit.entering ? -1 : 1;
    num error = signed_by(wrong_way, c->start.value);
    if (given->hit.t == c->given->tmin) {
        num ahead = sample_at(c, add(c->start.t, divide(c->tolerance, c->ray.speed))).value;
        num by_change = halved(signed_by(wrong_way, sub(c->start.value, ahead)));
        num by_ahead = least(by_change, signed_by(-wrong_way, ahead));
        // A step shorter than an ulp of tmin also hits there, from a start that was not on the surface.
        error = least(by_ahead, most(error, sub(c->tolerance, absolute(c->start.value))));
    }
    record_if_broken(c, FAULT_ENTERING, divide(error, unit_beside(c, c->start.t)));
}

// The tolerance moved by epsilon, up or down.
static num band_at(const ray_check *c, int sign, num t) {
    return add(c->tolerance, signed_by(sign, epsilon_at(c, &c->gauge, t)));
}

static extent cut_to_box(const ray_check *c, num margin) {
    extent cut = {c->tmin, c->tmax};
    vec origin = minus(exact3(c->given->origin), c->body->anchor);
    for (int axis = 0; axis < 3 && !c->body->geometry->unbounded; axis++) {
        extent box = extent_along(c->body, axis);
        num from = sub(sub(box.from, margin), component(origin, axis));
        num to = sub(add(box.to, margin), component(origin, axis));
        num d = component(exact3(c->given->direction), axis);
        if (is_positive(d) || is_negative(d)) {
            cut.from = most(cut.from, least(divide(from, d), divide(to, d)));
            cut.to = least(cut.to, most(divide(from, d), divide(to, d)));
        } else if (is_positive(from) || is_negative(to)) {
            cut.to = neg(exact(T_LIMIT));
        }
    }
    return cut;
}

static bool is_endless(const ray_check *c) {
    return c->body->geometry->unbounded && isinf(c->given->tmax);
}

// Positive if the plain march in exact arithmetic ends within half the budget, at every tolerance within
// epsilon of the one given. The slowest of those has the widest box and the thinnest band.
static num plain_march_ends(const ray_check *c, num reached) {
    extent cut = cut_to_box(c, band_at(c, 1, reached));
    bool endless = is_endless(c);
    num t = cut.from;
    if (goes_by_sign(c)) {
        return endless ? exact(-1)
                       : sub(scaled(fixed_step(c), floor(c->rules->march.max_steps / 2.0)), sub(cut.to, t));
    }
    num ends = endless ? exact(-1) : sub(t, cut.to);
    for (uint32_t step = 0; step < c->rules->march.max_steps / 2 && !is_positive(ends); step++) {
        if (exceeds(t, T_LIMIT)) {
            break;
        }
        // A step never takes one point past another's landing, so the ends of t can be followed separately.
        sample first = sample_at(c, low_end(t));
        sample last = sample_at(c, high_end(t));
        num blur = mul(sub(last.t, first.t), c->ray.speed);
        num clearance = add(absolute(first.value), hull(neg(blur), blur));
        ends = most(ends, sub(band_at(c, -1, t), clearance));
        t = hull(add(first.t, divide(absolute(first.value), c->ray.speed)),
                 add(last.t, divide(absolute(last.value), c->ray.speed)));
        ends = endless ? ends : most(ends, sub(t, cut.to));
    }
    return ends;
}

static void judge_unresolved(ray_check *c, const answer *given, num reached, bool never_near) {
    if ((given->has & HAS_STEPS) && given->hit.steps < c->rules->march.max_steps) {
        record_fault(c, FAULT_GAVE_UP);
        return;
    }
    if (never_near && is_endless(c)) {
        return;
    }
    num ends = plain_march_ends(c, reached);
    if (!within(ends, 0)) {
        record_error(c, FAULT_GAVE_UP,
                     hull(exact(is_positive(ends) ? UNBOUNDED_ERROR : 0), exact(UNBOUNDED_ERROR)));
    }
}

// Counted with |o + t d| at its greatest, |o| + |t d|, so a few forced answers go uncounted.
static forcing count_forcing(const ray_check *c, const sample *end) {
    num growth = scaled(c->ray.speed, unit_roundoff());
    gauge wide = {.base = add(c->gauge.base, position_unit(c, exact(0))),
                  .growth = c->gauge.grows ? add(c->gauge.growth, growth) : growth,
                  .grows = true};
    goal clear = {-ERROR_LIMIT, -ERROR_LIMIT, -ERROR_LIMIT};
    forcing forced = {exact(0), neg(deepest(c, &wide, end, c->side, c->tolerance, clear).depth)};
    if (goes_by_sign(c)) {
        return (forcing){exceeds(forced.miss, ERROR_LIMIT) ? exact(0) : missed_stretch_error(c, end),
                         low_end(forced.miss)};
    }
    if (!exceeds(forced.miss, ERROR_LIMIT)) {
        forced.hit = skip_error(c, &wide, end, ERROR_LIMIT);
    }
    if (!exceeds(forced.miss, ERROR_LIMIT) && !exceeds(forced.hit, ERROR_LIMIT)) {
        forced.hit = most(forced.hit, approach_error(c, &wide, end->t));
    }
    // Subdivision may leave a composition's in doubt, and then they are not counted.
    return !rg_is_simple(c->shape->kind) || c->body->geometry->slack
               ? (forcing){low_end(forced.hit), low_end(forced.miss)}
               : forced;
}

forcing judge_march(ray_check *c, const answer *given) {
    sample end = sample_at(c, c->tmax);
    forcing forced = count_forcing(c, &end);
    rg_status status = given->hit.status;
    if (status != RG_MISS) {
        if (!(c->given->tmin <= given->hit.t && given->hit.t <= c->given->tmax) || isinf(given->hit.t)) {
            record_fault(c, FAULT_INTERVAL);
            return forced;
        }
        end = sample_at(c, exact(given->hit.t));
    }
    if (status == RG_HIT && goes_by_sign(c)) {
        record_if_broken(c, FAULT_OFF_SURFACE, sign_change_error(c, end.t));
    } else if (status == RG_HIT) {
        record_error(c, FAULT_OFF_SURFACE, in_units(c, sub(absolute(end.value), c->tolerance), end.t));
    }
    if (exceeds(c->error, ERROR_LIMIT) || is_negative(sub(end.t, c->start.t))) {
        return forced;
    }
    record_error(c, status == RG_MISS ? FAULT_MISSED : FAULT_SKIPPED,
                 goes_by_sign(c) ? missed_stretch_error(c, &end) : skip_error(c, &c->gauge, &end, INFINITY));
    if (!exceeds(c->error, ERROR_LIMIT) && !goes_by_sign(c)) {
        record_if_broken(c, FAULT_PASSED_CLOSE, approach_error(c, &c->gauge, end.t));
    }
    if (status == RG_UNRESOLVED) {
        judge_unresolved(c, given, end.t, exceeds(forced.miss, ERROR_LIMIT));
    }
    if (status == RG_HIT && (given->has & HAS_NORMAL)) {
        judge_difference_normal(c, given, difference_gradient(c->body, &end.point, c->tolerance),
                                unit_beside(c, end.t));
    }
    if (status == RG_HIT && (given->has & HAS_ENTERING)) {
        judge_entering(c, given);
    }
    return forced;
}
