// deepest() for a quadric. A ray may stay at one depth, in u L, all along an asymptote, where no bound on the
// value would settle it. So the question whether the depth passes the threshold is put as the sign of
//   P = side F + gradient r + bend r |r| + threshold u sizes,   where r = threshold u L - level,
// and on each piece a quadratic bounds P from below.
#include "oracle/shapes/quadric.h"
#include "ray_check.h"

// By which a result is kept clear of the threshold.
static const double HAIR = 0x1p-10;

typedef struct search {
    const ray_check *check;
    const gauge *gauge;
    int side;
    num level;
    double threshold;
    int pieces_left;
    dip best; // Of the points that have been tried.
    bool has_witness, is_unsure;
} search;

static num reach_for(const search *s, num unit) {
    return sub(scaled_signed(unit, s->threshold), s->level);
}

static void try_point(search *s, const sample *at) {
    const ray_check *c = s->check;
    term_sums sums = polar_sums(c->body, &at->point, &at->point);
    num r = reach_for(s, unit_without_slack(c, s->gauge, at->t));
    num rate = add(scaled(norm(rise_at(c->body, &at->point)), 2), mul(c->body->quadric.bend, absolute(r)));
    num p = add(add(signed_by(s->side, sums.plain), mul(rate, r)),
                scaled_signed(sums.of_sizes, s->threshold * unit_roundoff()));
    num depth = low_end(divide(sub(s->level, signed_by(s->side, at->value)), unit_at(c, s->gauge, at->t)));
    s->has_witness |= is_negative(p);
    depth = is_negative(p) ? most(depth, exact(s->threshold + 2 * HAIR)) : least(depth, exact(s->threshold));
    s->best = low(depth) > low(s->best.depth) ? (dip){depth, at->t} : s->best;
}

static bool is_nowhere_negative(const num bernstein[3]) {
    return within(neg(bernstein[0]), 0) && within(neg(bernstein[2]), 0) &&
           within(neg(add(bernstein[1], mul(root(bernstein[0]), root(bernstein[2])))), 0);
}

static void add_product(num bernstein[3], at_ends a, at_ends b) {
    bernstein[0] = add(bernstein[0], mul(a.first, b.first));
    bernstein[1] = add(bernstein[1], halved(add(mul(a.first, b.last), mul(a.last, b.first))));
    bernstein[2] = add(bernstein[2], mul(a.last, b.last));
}

// The sum of the terms' sizes is no less than their sum with any signs, and no more than that at the points'
// sizes.
static void add_slack(const search *s, const vec *from, const vec *to, num bernstein[3]) {
    const body *b = s->check->body;
    bool from_below = s->threshold > 0;
    const vec ends[] = {from_below ? *from : sizes_of(*from), from_below ? *to : sizes_of(*to)};
    num terms[3][TERMS];
    for (int k = 0; k < 3; k++) {
        polar_terms(b, &ends[k / 2], &ends[(k + 1) / 2], terms[k]);
    }
    for (int i = 0; i < TERMS; i++) {
        int sign = estimate(terms[0][i]) + 2 * estimate(terms[1][i]) + estimate(terms[2][i]) < 0 ? -1 : 1;
        for (int k = 0; k < 3; k++) {
            bernstein[k] =
                add(bernstein[k], scaled_signed(terms[k][i], sign * s->threshold * unit_roundoff()));
        }
    }
}

// t does not change sign on the piece.
static bool is_clear(const search *s, const sample *from, const sample *to) {
    const body *b = s->check->body;
    num p[] = {signed_by(s->side, polar_sums(b, &from->point, &from->point).plain),
               signed_by(s->side, polar_sums(b, &from->point, &to->point).plain),
               signed_by(s->side, polar_sums(b, &to->point, &to->point).plain)};
    if (s->threshold > 0 && within(s->level, 0) && is_nowhere_negative(p)) {
        return true;
    }
    at_ends unit = {affine_unit(s->gauge, from->t), affine_unit(s->gauge, to->t)};
    if (s->gauge->adds_position) {
        at_ends position = s->threshold > 0 ? under_norm(from->point, to->point)
                                            : (at_ends){norm(from->point), norm(to->point)};
        unit = (at_ends){add(unit.first, scaled(position.first, unit_roundoff())),
                         add(unit.last, scaled(position.last, unit_roundoff()))};
    }
    at_ends r = {low_end(reach_for(s, unit.first)), low_end(reach_for(s, unit.last))};
    const vec rises[] = {rise_at(b, &from->point), rise_at(b, &to->point)};
    bool helps = !is_negative(least(r.first, r.last));
    r = helps ? r : (at_ends){least(r.first, exact(0)), least(r.last, exact(0))};
    at_ends rise = helps ? under_norm(rises[0], rises[1]) : (at_ends){norm(rises[0]), norm(rises[1])};
    add_product(p, r,
                (at_ends){add(scaled(rise.first, 2), mul(b->quadric.bend, absolute(r.first))),
                          add(scaled(rise.last, 2), mul(b->quadric.bend, absolute(r.last)))});
    add_slack(s, &from->point, &to->point, p);
    return is_nowhere_negative(p);
}

static void search_between(search *s, const sample *from, const sample *to) {
    if (s->has_witness) {
        return;
    }
    double first = estimate(from->t);
    double last = estimate(to->t);
    number_mark mark = mark_numbers();
    bool clear = !(first < 0 && last > 0) && is_clear(s, from, to);
    rewind_numbers(mark);
    double t = split_between(first, last, high(s->gauge->base) / unit_roundoff() / low(s->check->ray.speed));
    if (clear || !(first < t && t < last) || s->pieces_left-- <= 0) {
        s->is_unsure |= !clear;
        return;
    }
    sample between = sample_at(s->check, exact(t));
    try_point(s, &between);
    search_between(s, from, &between);
    search_between(s, &between, to);
}

// Rule 2's second witness, at the vertex of F along a line on which that is convex. The least F along a line
// is a quadratic in the line's place, whose matrix has lost the part along the line. A line that is moved by
// epsilon has its vertex up to `shift` times as far away, and the terms' sizes there are at most twice those
// here and those of the move.
static num wall_figure(const ray_check *c, const gauge *g, const sample *vertex, vec along, num curvature) {
    const body *b = c->body;
    num bend2 = exact(0);
    for (int i = 0; i < 3; i++) {
        bend2 = add(bend2, norm2(minus(bent(b, coordinate_axis(i)),
                                       times(along, divide(component(along, i), curvature)))));
    }
    double share = ERROR_LIMIT * unit_roundoff();
    num shift = add(exact(1), divide(mul(norm(along), c->ray.speed), curvature));
    num bend = add(root(bend2), scaled(mul(b->quadric.bend, square(shift)), 4 * share));
    term_sums sums = polar_sums(b, &vertex->point, &vertex->point);
    num depth = distance_for(positive_part(sub(neg(sums.plain), scaled(sums.of_sizes, 2 * share))),
                             norm(rise_at(b, &vertex->point)), bend);
    return low_end(divide(depth, unit_without_slack(c, g, vertex->t)));
}

static void try_vertex(search *s, const sample *end, bool may_be_wall) {
    const ray_check *c = s->check;
    vec along = bent(c->body, c->ray.direction);
    num curvature = dot(along, c->ray.direction);
    num t = rough_quotient(neg(dot(rise_at(c->body, &c->ray.origin), c->ray.direction)), curvature);
    if (!is_positive(signed_by(s->side, curvature)) || !is_positive(sub(t, c->start.t)) ||
        !is_positive(sub(end->t, t))) {
        return;
    }
    sample vertex = sample_at(c, t);
    try_point(s, &vertex);
    if (may_be_wall && !s->has_witness && is_negative(vertex.value)) {
        num clear = least(divide(c->start.value, unit_at(c, s->gauge, c->start.t)),
                          divide(end->value, unit_at(c, s->gauge, end->t)));
        num figure = low_end(least(clear, wall_figure(c, s->gauge, &vertex, along, curvature)));
        s->has_witness = exceeds(figure, s->threshold);
        s->best = s->has_witness ? (dip){figure, t} : s->best;
    }
}

dip quadric_dip(const ray_check *c, const gauge *g, const sample *end, int side, num level,
                double threshold) {
    // A ray that is to count as clear must be so by more than the limit.
    search s = {c,
                g,
                side,
                level,
                threshold < 0 ? threshold - HAIR : threshold,
                1 << 12,
                {exact(-UNBOUNDED_ERROR), c->start.t}};
    try_point(&s, &c->start);
    try_point(&s, end);
    try_vertex(&s, end, side > 0 && threshold > 0 && within(level, 0));
    search_between(&s, &c->start, end);
    return (dip){hull(s.best.depth, exact(s.has_witness || s.is_unsure ? UNBOUNDED_ERROR : s.threshold)),
                 s.best.t};
}
