// The surface bound for an exact answer: rules 1 and 2.
#include "ray_check.h"

static const goal CLEAR_OF_SURFACE = {-ERROR_LIMIT, -ERROR_LIMIT, -ERROR_LIMIT};

static bool is_plainly_parallel(const ray_check *c) {
    const geometry *shape = c->body->geometry;
    return !c->view && shape->is_plainly_parallel &&
           shape->is_plainly_parallel(&c->shape->as, c->given->direction);
}

// How far every hit would be from passing, to the extent that this is above the limit.
static num any_hit_error(const ray_check *c, const sample *end) {
    return is_plainly_parallel(c)
               ? in_units(c, absolute(c->start.value), exact(0))
               : neg(deepest(c, &c->gauge, end, c->side, exact(0), CLEAR_OF_SURFACE).depth);
}

// A value that is not convex is subdivided only until it is clear of the limit, so an error that is not in
// doubt is known only from below.
static num passing_error(const ray_check *c, const sample *end, double ample) {
    num error = skip_error(c, &c->gauge, end, ample);
    return c->body->geometry->segment_floor && !straddles(error, ERROR_LIMIT) ? low_end(error) : error;
}

static void judge_hit(ray_check *c, const answer *given) {
    float t = given->hit.t;
    if (!is_in_interval(c, t)) {
        record_fault(c, FAULT_INTERVAL);
        return;
    }
    sample hit = sample_at(c, exact(t));
    // A plainly parallel ray keeps its distance for ever, and gets no allowance for how far it has gone.
    bool parallel = is_plainly_parallel(c);
    record_error(c, FAULT_OFF_SURFACE, in_units(c, absolute(hit.value), parallel ? exact(0) : hit.t));
    bool on_surface = !exceeds(c->error, ERROR_LIMIT);
    if (fabsf(t) <= low(c->horizon)) {
        record_error(c, on_surface ? FAULT_SKIPPED : c->fault, passing_error(c, &hit, INFINITY));
    }
    if (!exceeds(c->error, ERROR_LIMIT)) {
        judge_claim(c, given, &hit.point, scaled(unit_at(c, &c->gauge, hit.t), ERROR_LIMIT));
    }
    if (!exceeds(c->error, ERROR_LIMIT) && (given->has & HAS_BARYCENTRICS) && c->shape->kind == RG_TRIANGLE) {
        const rg_vec3 corners[] = {c->shape->as.triangle.a, c->shape->as.triangle.b, c->shape->as.triangle.c};
        vec point = given_point_at(c, hit.t);
        record_if_broken(c, FAULT_BARYCENTRICS,
                         in_units(c, barycentric_distance(corners, &point, &given->hit), hit.t));
    }
}

forcing judge_exact(ray_check *c, const answer *given) {
    sample end = sample_at(c, c->tmax);
    bool misses = given->hit.status == RG_MISS;
    forcing forced = {passing_error(c, &end, misses ? INFINITY : ERROR_LIMIT), exact(0)};
    if (misses) {
        record_error(c, FAULT_MISSED, forced.hit);
    } else {
        judge_hit(c, given);
    }
    if (!exceeds(forced.hit, ERROR_LIMIT)) {
        forced.miss = any_hit_error(c, &end);
    }
    return forced;
}
