// The rules for a march on a value that is not a distance, where only changes of sign count.
#include "ray_check.h"

// Samples are at least 16 ulps of a double apart, so that each is past the last.
static const double LEAST_SPACING = 0x1p-48;

// A stretch is measured by samples this many to a step, and then certified.
enum { SAMPLES_PER_STEP = 16, MOST_STEPS_SEARCHED = 4096 };

static const goal SURELY_BEYOND = {ERROR_LIMIT, ERROR_LIMIT, ERROR_LIMIT};
static const goal SURELY_CLEAR = {-ERROR_LIMIT, -ERROR_LIMIT, -ERROR_LIMIT};

static dip deepest_between(const ray_check *c, num from, num to, int side, goal wanted) {
    ray_check part = *c;
    part.start = sample_at(c, from);
    sample end = sample_at(c, to);
    return deepest(&part, &c->gauge, &end, side, exact(0), wanted);
}

num fixed_step(const ray_check *c) {
    return divide(scaled(c->tolerance, (double)c->rules->march.step / c->rules->march.tolerance),
                  c->ray.speed);
}

static bool is_beyond(const ray_check *c, double t) {
    number_mark mark = mark_numbers();
    bool beyond =
        exceeds(in_units(c, signed_by(-c->side, sample_at(c, exact(t)).value), exact(t)), ERROR_LIMIT);
    rewind_numbers(mark);
    return beyond;
}

num missed_stretch_error(const ray_check *c, const sample *end) {
    double step = high(fixed_step(c));

    double to = low(end->t);
    if (!exceeds(in_units(c, absolute(c->start.value), c->start.t), ERROR_LIMIT)) {
        return exact(0);
    }
    for (double from = high(c->start.t); from < to;) {
        number_mark mark = mark_numbers();
        dip found = deepest_between(c, exact(from), exact(to), c->side, SURELY_BEYOND);
        if (!exceeds(found.depth, ERROR_LIMIT)) {
            return exact(0);
        }
        double first = estimate(found.t);
        double last = first;
        // Far along the ray, a share of a step would be lost in the rounding of t.
        double spacing = fmax(step / SAMPLES_PER_STEP, LEAST_SPACING * fabs(first));
        // The witness may lie past earlier stretches, so each of those is measured first.
        while (first - spacing > from) {
            dip earlier = deepest_between(c, exact(from), exact(first - spacing), c->side, SURELY_BEYOND);
            if (!exceeds(earlier.depth, ERROR_LIMIT) || last - first > step) {
                break;
            }
            bool adjoins = is_beyond(c, first - spacing);
            first = adjoins ? first - spacing : estimate(earlier.t);
            spacing = fmax(step / SAMPLES_PER_STEP, LEAST_SPACING * fabs(first));
            last = adjoins ? last : first;
        }
        while (last - first <= step && last + spacing < to && last + spacing > last &&
               is_beyond(c, last + spacing)) {
            last += spacing;
        }
        if (last - first > step &&
            is_negative(add(deepest_between(c, exact(first), exact(last), -c->side, SURELY_CLEAR).depth,
                            exact(ERROR_LIMIT)))) {
            return exact(UNBOUNDED_ERROR);
        }
        rewind_numbers(mark);
        to = fmin(to, first + MOST_STEPS_SEARCHED * step);
        from = nextafter(last + spacing, INFINITY);
    }
    return exact(0);
}

num sign_change_error(const ray_check *c, num t) {
    num reach = divide(add(c->tolerance, scaled(unit_at(c, &c->gauge, t), ERROR_LIMIT)), c->ray.speed);
    num from = low_end(sub(t, reach));
    num to = high_end(add(t, reach));
    return neg(least(deepest_between(c, from, to, 1, SURELY_CLEAR).depth,
                     deepest_between(c, from, to, -1, SURELY_CLEAR).depth));
}
