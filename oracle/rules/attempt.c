#include "oracle/internal.h"

#include "oracle/composite/assembly.h"
#include "ray_check.h"

#include <float.h>

// From this many times L away, epsilon is 2^20 L, and every part of a composition is within it of its anchor.
static const double COMPOSITION_HORIZON = 0x1p40;

// An error is printed to two or three digits, which an interval of under 1% of it gives.
static const double SHARP_ERROR = 0x1p-7;

static void begin_check(ray_check *c, const rules *how, const rg_shape *shape, const body *b,
                        const rg_ray *ray, num tolerance, const own_view *view) {
    const geometry *g = b->geometry;
    c->rules = how;
    c->shape = shape;
    c->body = b;
    c->given = ray;
    c->view = view;
    c->ray = view ? (line){into_frame(b, minus(view->ray.origin, b->anchor)),
                           into_frame(b, view->ray.direction), view->ray.speed}
                  : line_in(b, ray);
    c->tolerance = tolerance;
    c->error = exact(0);
    c->fault = FAULT_NONE;
    num far_side = g->far_side(b, &c->ray.origin);
    far_side = view ? add(far_side, view->lengths) : far_side;
    c->gauge.grows = g->unbounded;
    c->gauge.adds_position = how->marched;
    if (g->unbounded) {
        // L can be as small as it likes on a plane, and no binary32 t resolves less than a subnormal.
        far_side = most(far_side, scaled(most(c->ray.speed, exact(1)), FLT_MIN));
        c->gauge.growth = scaled(c->ray.speed, unit_roundoff());
        c->horizon =
            exact(shape->kind == RG_COMPOSITION ? COMPOSITION_HORIZON * high(far_side) / low(c->ray.speed)
                                                : T_LIMIT);
    } else {
        // From here on, the ray is clear of the body by more than it can ever be inside.
        c->horizon = exact(4 * high(add(far_side, tolerance)) / low(c->ray.speed));
    }
    c->gauge.base = scaled(far_side, unit_roundoff());
    double horizon = high(c->horizon);
    double tmin = ray->tmin < -horizon ? -horizon : ray->tmin;
    tmin = tmin > horizon ? horizon : tmin;
    c->tmin = exact(tmin);
    double tmax = ray->tmax < tmin ? tmin : ray->tmax;
    c->tmax = exact(tmax > horizon ? horizon : tmax);
    if (g->nearest) {
        num nearest = g->nearest(b, &c->ray);
        c->nearest = g->nearest_is_exact ? nearest : middle(nearest);
    }
    // A mesh need have no inside, and its exact rules find their own start.
    c->start = shape->kind == RG_MESH && !how->marched ? (sample){.t = c->tmin, .value = exact(0)}
                                                       : sample_at(c, c->tmin);
    c->side = estimate(c->start.value) < 0 ? -1 : 1;
}

void begin_ray_check(ray_check *c, const rules *how, const rg_shape *shape, const body *b, const rg_ray *ray,
                     num tolerance) {
    begin_check(c, how, shape, b, ray, tolerance, nullptr);
}

void begin_check_in_view(ray_check *c, const rules *how, const rg_shape *shape, const body *b,
                         const rg_ray *ray, const own_view *view) {
    begin_check(c, how, shape, b, ray, exact(0), view);
}

// A march cannot begin at a point that is out of range.
static bool starts_too_far(const ray_check *c) {
    return c->rules->marched && c->body->geometry->unbounded &&
           high(mul(absolute(c->tmin), c->ray.speed)) > 0.999 * RG_MAX_LENGTH;
}

// The faults that need no geometry.
static fault plain_fault(const ray_check *c, const answer *given) {
    const rg_hit *hit = &given->hit;
    if (hit->status == RG_INVALID || (hit->status != RG_MISS && isnan(hit->t))) {
        return FAULT_NAN;
    }
    if (hit->status == RG_UNRESOLVED) {
        return c->rules->marched || (c->shape->kind == RG_COMPOSITION && given->marches_parts)
                   ? FAULT_NONE
                   : FAULT_GAVE_UP;
    }
    // A hit at once lies on no surface, and so has no normal.
    if (hit->status == RG_MISS || hits_at_once(c->rules, c->given, given)) {
        return FAULT_NONE;
    }
    if ((given->has & HAS_NORMAL) && !isfinite(hit->normal.x + hit->normal.y + hit->normal.z)) {
        return FAULT_NORMAL;
    }
    if ((given->has & HAS_BARYCENTRICS) && !isfinite(hit->u + hit->v)) {
        return FAULT_BARYCENTRICS;
    }
    return rg_is_simple(c->shape->kind) && !names_face(given, 0) ? FAULT_PRIMITIVE : FAULT_NONE;
}

forcing judge_by_kind(ray_check *c, const answer *given) {
    if (c->given->tmin > c->given->tmax) {
        if (given->hit.status != RG_MISS) {
            record_fault(c, FAULT_INTERVAL);
        }
        return (forcing){exact(0), exact(UNBOUNDED_ERROR)};
    }
    if (c->rules->marched) {
        return judge_march(c, given);
    }
    switch (c->shape->kind) {
    case RG_MESH:
        return judge_mesh(c, given);
    case RG_COMPOSITION:
        return judge_in_pieces(c, given);
    case RG_SPHERE:
        return c->rules->bound == BOUND_FORMULA ? judge_by_formula(c, given) : judge_exact(c, given);
    default:
        return c->body->geometry->rim_floor ? judge_curved_sheet(c, given) : judge_exact(c, given);
    }
}

static forcing apply_rules(ray_check *c, const answer *given) {
    fault plain = plain_fault(c, given);
    // With such a fault, a miss stands in, to count what is forced. A hit at once has only its t.
    answer judged = plain == FAULT_NONE ? *given : (answer){.hit.status = RG_MISS};
    judged.has = hits_at_once(c->rules, c->given, given) ? 0 : judged.has;
    forcing forced = judge_under_convention(c, &judged, judge_by_kind);
    if (plain != FAULT_NONE) {
        c->error = exact(UNBOUNDED_ERROR);
        c->fault = plain;
    }
    return forced;
}

static start_side start_of(const ray_check *c) {
    if (c->body->geometry->sheet) {
        return is_negative(c->ray.direction.z) ? START_OUTSIDE : START_INSIDE;
    }
    double epsilon = ERROR_LIMIT * high(unit_at(c, &c->gauge, c->start.t)) + high(c->tolerance);
    if (low(c->start.value) > epsilon) {
        return START_OUTSIDE;
    }
    return high(c->start.value) < -epsilon ? START_INSIDE : START_ON_SURFACE;
}

// Returns whether everything in the verdict is certain.
static bool try_ray(const judge_batch *cases, size_t i, const body *b, num tolerance) {
    const answer *given = &cases->answers[i];
    verdict *v = &cases->verdicts[i];
    validity ray = ray_validity(&cases->rays[i]);
    *v = (verdict){.invalid_ray = ray == MEANINGLESS};
    if (ray == MEANINGLESS) {
        if (given->hit.status == RG_HIT && !isnan(given->hit.t)) {
            v->error = INFINITY;
            v->fault = FAULT_ANSWERED_INVALID;
        }
        return true;
    }
    ray_check c;
    begin_ray_check(&c, cases->rules, cases->shape, b, &cases->rays[i], tolerance);
    if (given->hit.status == RG_INVALID && (ray == OUT_OF_RANGE || starts_too_far(&c))) {
        v->invalid_ray = true;
        return true;
    }
    forcing forced = apply_rules(&c, given);
    v->start = start_of(&c);
    v->forced_hit = exceeds(forced.hit, ERROR_LIMIT);
    v->forced_miss = exceeds(forced.miss, ERROR_LIMIT);
    v->error = low(c.error) >= UNBOUNDED_ERROR ? INFINITY : fmax(low(c.error), 0);
    if (exceeds(c.error, ERROR_LIMIT)) {
        v->fault = c.fault == FAULT_OFF_SURFACE && v->forced_miss ? FAULT_FALSE_HIT : c.fault;
    }
    bool lost = has_given_up();
    v->undecided = lost || straddles(c.error, ERROR_LIMIT);
    // A march's figure is only that of the worst point met; an exact answer's is wanted to two digits or
    // more.
    bool sharp = cases->rules->marched || high(c.error) - low(c.error) <= SHARP_ERROR * (1 + low(c.error));
    return !v->undecided && sharp && !straddles(forced.hit, ERROR_LIMIT) &&
           !straddles(forced.miss, ERROR_LIMIT);
}

void TYPED(attempt)(const judge_batch *cases, int bits, bool last) {
    restart_numbers(bits);
    body b;
    has_given_up();
    make_body(&b, cases->shape);
    num tolerance = cases->rules->marched ? march_tolerance(&b, &cases->rules->march) : exact(0);
    // A user's own value cannot be enclosed: see sampled.h.
    bool usable =
        !(cases->shape->kind == RG_COMPOSITION && assembly_of(cases->shape)->has_custom) && !has_given_up();
    number_mark prepared = mark_numbers();
    for (size_t i = 0; i < cases->count; i++) {
        verdict *v = &cases->verdicts[i];
        if (v->bits != 0) {
            continue;
        }
        rewind_numbers(prepared);
        *v = (verdict){.undecided = true};
        if ((usable && try_ray(cases, i, &b, tolerance)) || last) {
            v->bits = bits;
            v->fault = v->undecided ? FAULT_NONE : v->fault;
        }
    }
}
