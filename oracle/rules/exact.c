// The surface bound for an exact answer: rules 1 and 2, under the kernel's declared conventions.
#include "trial.h"

static const goal CLEAR_OF_SURFACE = {-ERROR_LIMIT, -ERROR_LIMIT, -ERROR_LIMIT};

static bool is_plainly_parallel(const trial *c) {
    const geometry *shape = c->body->geometry;
    return shape->is_plainly_parallel && shape->is_plainly_parallel(&c->shape->as, c->given->direction);
}

// How far the ray is from one for which the convention overrides the first crossing (sign 1), or from one for
// which it does not (sign -1).
static num convention_margin(const trial *c, int sign) {
    const geometry *shape = c->body->geometry;
    if (!shape->sheet) {
        return positive_part(in_units(c, signed_by(sign, c->start.value), c->start.t));
    }
    return in_units(c, shape->claim_movement(c->body, &c->ray, &(claim){.facing = sign}), c->start.t);
}

static bool has_convention(const trial *c) {
    return c->body->geometry->sheet ? c->rules->culls_back_faces : c->rules->inside != INSIDE_EXIT;
}

static bool convention_hits_at_start(const trial *c) {
    return !c->body->geometry->sheet && c->rules->inside == INSIDE_ZERO;
}

static num miss_error(const trial *c, const sample *end, double ample) {
    num error = skip_error(c, &c->gauge, end, ample);
    if (!has_convention(c)) {
        return error;
    }
    return convention_hits_at_start(c) ? most(error, convention_margin(c, -1))
                                       : least(error, convention_margin(c, 1));
}

// How far every hit would be from passing, to the extent that this is above the limit.
static num any_hit_error(const trial *c, const sample *end) {
    num error = is_plainly_parallel(c)
                    ? in_units(c, absolute(c->start.value), exact(0))
                    : neg(deepest(c, &c->gauge, end, c->side, exact(0), CLEAR_OF_SURFACE).depth);
    if (!has_convention(c)) {
        return error;
    }
    return convention_hits_at_start(c) ? least(error, convention_margin(c, 1))
                                       : most(error, convention_margin(c, -1));
}

static void judge_hit(trial *c, const answer *given) {
    float t = given->hit.t;
    if (convention_hits_at_start(c) && (t == c->given->tmin || t == 0)) {
        charge(c, FAULT_OFF_SURFACE, convention_margin(c, 1));
        return;
    }
    if (!(c->given->tmin < t && t < c->given->tmax)) {
        convict(c, FAULT_INTERVAL);
        return;
    }
    sample hit = sample_at(c, exact(t));
    // A plainly parallel ray keeps its distance for ever, and gets no allowance for how far it has gone.
    bool parallel = is_plainly_parallel(c);
    charge(c, FAULT_OFF_SURFACE, in_units(c, absolute(hit.value), parallel ? exact(0) : hit.t));
    if (has_convention(c)) {
        charge(c, FAULT_CONVENTION, convention_margin(c, -1));
    }
    bool on_surface = !exceeds(c->error, ERROR_LIMIT);
    if (fabsf(t) <= low(c->horizon)) {
        charge(c, on_surface ? FAULT_SKIPPED : c->fault, skip_error(c, &c->gauge, &hit, INFINITY));
    }
    if (!exceeds(c->error, ERROR_LIMIT)) {
        judge_claim(c, given, &hit.point, scaled(affine_unit(&c->gauge, hit.t), ERROR_LIMIT));
    }
}

forcing judge_exact(trial *c, const answer *given) {
    sample end = sample_at(c, c->tmax);
    forcing forced = {exact(0), exact(0)};
    if (given->hit.status == RG_MISS) {
        forced.hit = miss_error(c, &end, INFINITY);
        charge(c, FAULT_MISSED, forced.hit);
    } else {
        forced.hit = miss_error(c, &end, ERROR_LIMIT);
        judge_hit(c, given);
    }
    if (!exceeds(forced.hit, ERROR_LIMIT)) {
        forced.miss = any_hit_error(c, &end);
    }
    return forced;
}
