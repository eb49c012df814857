// How far a stretch of the ray gets to one side of a surface. Points that are tried bound it from below, and
// tangent planes or a shape's own segment bound from above, so no step of the search has to be trusted.
#include "ray_check.h"

typedef struct search {
    const ray_check *check;
    int side;
    num level;
    goal goal;
} search;

// An eighth of what counts as a sharp error, so that several such figures can be combined.
static const double SETTLED_SHARE = 0x1p-10;

// More digits are wanted near the threshold or at a higher precision.
static bool is_settled(goal wanted, num witness, num ceiling) {
    if (high(ceiling) < wanted.floor) {
        return true;
    }
    double slack = SETTLED_SHARE * (1 + fabs(low(witness)));
    if (!exceeds(witness, wanted.threshold) && !within(ceiling, wanted.threshold)) {
        slack = ldexp(slack, -working_bits() / 5);
    }
    return high(sub(ceiling, witness)) <= slack;
}

static num depth_of(const search *s, const gauge *g, num value, num t) {
    return divide(sub(s->level, signed_by(s->side, value)), affine_unit(g, t));
}

// A tangent's bound on the depth. A ratio of two linear functions, it is greatest at an end of the stretch.
typedef struct cut {
    tangent plane;
    num at_from, at_to;
    bool known;
} cut;

static cut cut_at(const search *s, const gauge *g, const vec *point, num from, num to) {
    tangent plane = tangent_along(s->check->body, &s->check->ray, point);
    return (cut){plane, depth_of(s, g, add(plane.offset, mul(plane.slope, from)), from),
                 depth_of(s, g, add(plane.offset, mul(plane.slope, to)), to), true};
}

// Any weighted mean of two cuts is a bound too. The best is the one that is level.
static num ceiling_of_both(const cut *rising, const cut *falling) {
    num rise = sub(rising->at_to, rising->at_from);
    num weight =
        clamped(rough_quotient(rise, add(rise, sub(falling->at_from, falling->at_to))), exact(0), exact(1));
    num rest = sub(exact(1), weight);
    return most(add(mul(rest, rising->at_from), mul(weight, falling->at_from)),
                add(mul(rest, rising->at_to), mul(weight, falling->at_to)));
}

// Kelley's cutting planes: try next where the two latest tangents meet.
static dip convex_dip(const search *s, const gauge *g, const sample *from, const sample *to) {
    const ray_check *c = s->check;
    num start = clamped(c->nearest, from->t, to->t);
    sample tried;
    if (low(c->nearest) >= high(to->t)) {
        tried = *to;
    } else if (high(c->nearest) <= low(from->t)) {
        tried = *from;
    } else {
        tried = sample_at(c, start);
    }
    dip best = {depth_of(s, g, tried.value, tried.t), tried.t};
    if (c->body->geometry->nearest_is_exact && !g->grows) {
        return best;
    }
    num ceiling = exact(UNBOUNDED_ERROR);
    cut rising = {.known = false};
    cut falling = {.known = false};
    for (int round = 0; round < working_bits() && !exceeds(best.depth, s->goal.ample); round++) {
        cut latest = cut_at(s, g, &tried.point, from->t, to->t);
        *(estimate(sub(latest.at_to, latest.at_from)) > 0 ? &rising : &falling) = latest;
        ceiling = least(ceiling, most(latest.at_from, latest.at_to));
        if (rising.known && falling.known) {
            ceiling = least(ceiling, ceiling_of_both(&rising, &falling));
        }
        if (is_settled(s->goal, best.depth, ceiling)) {
            break;
        }
        if (rising.known && falling.known) {
            num meeting = rough_quotient(sub(falling.plane.offset, rising.plane.offset),
                                         sub(rising.plane.slope, falling.plane.slope));
            tried = sample_at(c, clamped(meeting, from->t, to->t));
        } else {
            tried = rising.known ? *to : *from;
        }
        num depth = depth_of(s, g, tried.value, tried.t);
        if (low(depth) > low(best.depth)) {
            best = (dip){depth, tried.t};
        }
    }
    return (dip){hull(low_end(best.depth), high_end(ceiling)), best.t};
}

// On a piece where the gauge is linear.
static dip linear_dip(const search *s, const gauge *g, const sample *from, const sample *to) {
    const body *b = s->check->body;
    if (!b->geometry->segment_floor && s->side > 0) {
        return convex_dip(s, g, from, to);
    }
    num at_from = depth_of(s, g, from->value, from->t);
    num at_to = depth_of(s, g, to->value, to->t);
    dip found = {most(at_from, at_to), low(at_from) > low(at_to) ? from->t : to->t};
    // A convex value is greatest at an end.
    if (b->geometry->segment_floor) {
        num excess = sub(s->level, b->geometry->segment_floor(b, &from->point, &to->point, s->side));
        found.depth = hull(found.depth, high_end(divide(excess, affine_unit(g, hull(from->t, to->t)))));
    }
    return found;
}

// Takes |o + t d| at its least on the piece, which can only overstate a depth, and then corrects the witness.
static dip piece_dip(const search *s, const gauge *g, const sample *from, const sample *to) {
    if (!g->adds_position) {
        return linear_dip(s, g, from, to);
    }
    const ray_check *c = s->check;
    line in_world = {exact3(c->given->origin), exact3(c->given->direction), c->ray.speed};
    num closest = clamped(nearest_to_point(&in_world, exact3((rg_vec3){0})), from->t, to->t);
    gauge strict = *g;
    strict.base = add(g->base, low_end(position_unit(c, closest)));
    dip found = linear_dip(s, &strict, from, to);
    num witness = divide(mul(low_end(found.depth), affine_unit(&strict, found.t)), unit_at(c, g, found.t));
    return (dip){hull(witness, high_end(found.depth)), found.t};
}

// Halves the number of binades where the ends are far apart, and the length otherwise.
static num split_point(num from, num to) {
    double near = fmin(fabs(estimate(from)), fabs(estimate(to)));
    double far = fmax(fabs(estimate(from)), fabs(estimate(to)));
    if (far > 0x1p64 * near && far > 0x1p64) {
        return exact(copysign(far * 0x1p-16, estimate(from) + estimate(to)));
    }
    return middle(hull(from, to));
}

// Splits a piece until it is clear of the threshold.
static dip refined_dip(const search *s, const gauge *g, const sample *from, const sample *to, int depth_left,
                       int *pieces_left) {
    bool bends = g->grows && is_negative(from->t) && is_positive(to->t);
    if (!bends) {
        dip found = piece_dip(s, g, from, to);
        bool splitting_helps = g->adds_position || s->check->body->geometry->segment_floor;
        if (!splitting_helps || !straddles(found.depth, s->goal.threshold) || depth_left == 0 ||
            (*pieces_left)-- <= 0) {
            return found;
        }
    }
    sample between = sample_at(s->check, bends ? exact(0) : split_point(from->t, to->t));
    dip first = refined_dip(s, g, from, &between, depth_left - 1, pieces_left);
    if (!bends && exceeds(first.depth, s->goal.threshold)) {
        return (dip){hull(first.depth, exact(UNBOUNDED_ERROR)), first.t};
    }
    dip second = refined_dip(s, g, &between, to, depth_left - 1, pieces_left);
    return (dip){most(first.depth, second.depth), low(first.depth) > low(second.depth) ? first.t : second.t};
}

dip deepest(const ray_check *c, const gauge *g, const sample *end, int side, num level, goal wanted) {
    if (c->body->geometry->slack) {
        return quadric_dip(c, g, end, side, level, wanted.threshold);
    }
    search s = {c, side, level, wanted};
    int pieces_left = 1 << 15;
    return refined_dip(&s, g, &c->start, end, 2 * working_bits(), &pieces_left);
}

// The second witness of rule 2: the ray is clear at both ends, and passes through the outline in between.
static num passage_error(const ray_check *c, const gauge *g, const sample *end, dip inside) {
    num clear =
        least(divide(c->start.value, unit_at(c, g, c->start.t)), divide(end->value, unit_at(c, g, end->t)));
    if (high(clear) <= fmax(low(inside.depth), 0)) {
        return exact(0);
    }
    num unit = unit_at(c, g, inside.t);
    num tolerance = scaled(unit, ldexp(1, -working_bits() / 5));
    num error = least(clear, divide(c->body->geometry->outline_depth(c->body, &c->ray, tolerance), unit));
    // The line meets a convex body within the stretch only if the value is lower there than at both ends.
    bool between = is_positive(sub(least(c->start.value, end->value), mul(neg(low_end(inside.depth)), unit)));
    return between ? error : hull(exact(0), error);
}

num skip_error(const ray_check *c, const gauge *g, const sample *end, double ample) {
    dip across = deepest(c, g, end, c->side, exact(0), (goal){0, ample, ERROR_LIMIT});
    if (is_negative(across.depth)) {
        return exact(0);
    }
    num error = across.depth;
    num at_start = divide(signed_by(c->side, c->start.value), unit_at(c, g, c->start.t));
    if (low(at_start) < fmin(high(error), ample)) {
        goal wanted = {0, fmin(high(error), ample), ERROR_LIMIT};
        error = least(error, deepest(c, g, end, -c->side, exact(0), wanted).depth);
    } else {
        error = hull(least(error, at_start), high_end(error));
    }
    if (c->body->geometry->outline_depth && c->side > 0 && !exceeds(error, ample)) {
        error = most(error, passage_error(c, g, end, across));
    }
    return positive_part(error);
}
