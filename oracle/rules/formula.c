// The formula bound for a sphere: |t' - t| <= 16u (|o - c|^2 / sqrt(D) + |t|), with t as a distance.
#include "ray_check.h"

typedef struct roots {
    num grazing;  // D over the half-width of the band in which hit or miss is open, times the limit.
    num t[2];     // With D taken as zero where it is negative.
    num units[2]; // Each root's bound in t, over the limit.
} roots;

static roots solve(const ray_check *c) {
    num distance2 = norm2(c->ray.origin);
    vec closest = point_at(&c->ray, c->nearest);
    num discriminant = sub(square(c->body->radius), norm2(closest));
    num band = scaled(distance2, 2 * ERROR_LIMIT * unit_roundoff());
    num half = divide(root(discriminant), c->ray.speed);
    num magnified = divide(distance2, mul(root(most(discriminant, band)), c->ray.speed));
    roots found = {.grazing = within(band, 0) ? exact(UNBOUNDED_ERROR)
                                              : scaled(divide(discriminant, band), ERROR_LIMIT),
                   .t = {sub(c->nearest, half), add(c->nearest, half)}};
    for (int i = 0; i < 2; i++) {
        found.units[i] = scaled(add(magnified, absolute(found.t[i])), unit_roundoff());
    }
    return found;
}

// How far root i lies inside the interval: the error of skipping it, or less the error of taking it.
static num inside_interval(const ray_check *c, const roots *r, int i) {
    return divide(least(sub(r->t[i], c->tmin), sub(c->tmax, r->t[i])), r->units[i]);
}

forcing judge_by_formula(ray_check *c, const answer *given) {
    roots r = solve(c);
    num first_inside = inside_interval(c, &r, 0);
    num either_inside = most(first_inside, inside_interval(c, &r, 1));
    forcing forced = {least(either_inside, r.grazing), most(neg(either_inside), neg(r.grazing))};
    float t = given->hit.t;
    if (given->hit.status == RG_MISS) {
        record_error(c, FAULT_MISSED, forced.hit);
    } else if (!is_in_interval(c, t)) {
        record_fault(c, FAULT_INTERVAL);
    } else {
        num as_first = divide(absolute(sub(exact(t), r.t[0])), r.units[0]);
        num as_second = divide(absolute(sub(exact(t), r.t[1])), r.units[1]);
        record_error(c, within(as_second, ERROR_LIMIT) ? FAULT_SKIPPED : FAULT_OFF_SURFACE,
                     least(as_first, most(as_second, first_inside)));
        record_if_broken(c, FAULT_FALSE_HIT, neg(r.grazing));
        if (!exceeds(c->error, ERROR_LIMIT)) {
            vec point = point_at(&c->ray, exact(t));
            num unit = add(c->gauge.base, mul(most(r.units[0], r.units[1]), c->ray.speed));
            judge_claim(c, given, &point, scaled(unit, ERROR_LIMIT));
        }
    }
    return forced;
}
