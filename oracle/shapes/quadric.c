// The general quadric, in the world's axes. Its value is a bound on the distance that is sharp wherever the
// distance is small beside |gradient| / bend, which is under every radius of curvature.
#include "quadric.h"

static void prepare(body *b, const rg_definition *given) {
    const float *n = given->quadric.coefficients;
    b->anchor = exact3((rg_vec3){0});
    b->quadric.squares = exact3((rg_vec3){n[0], n[1], n[2]});
    b->quadric.products = exact3((rg_vec3){n[3], n[4], n[5]});
    b->quadric.linear = exact3((rg_vec3){n[6], n[7], n[8]});
    b->quadric.offset = exact(n[9]);
    b->quadric.bend = root(add(norm2(b->quadric.squares), halved(norm2(b->quadric.products))));
}

static num level_at(const body *b, const vec *point, vec rise) {
    return add(dot(plus(rise, times(b->quadric.linear, exact(0.5))), *point), b->quadric.offset);
}

static num value(const body *b, const vec *point) {
    vec rise = rise_at(b, point);
    return distance_for(level_at(b, point, rise), norm(rise), b->quadric.bend);
}

static num far_side(const body *b, const vec *origin) {
    (void)b;
    return norm(*origin);
}

// F can be brought to zero if |F| <= gradient reach + bend reach^2 + share * sizes. With |F| written in the
// value, that is value <= reach + share * this.
static num slack(const body *b, const vec *point, num reach) {
    num rate =
        add(scaled(norm(rise_at(b, point)), 2), mul(b->quadric.bend, add(absolute(value(b, point)), reach)));
    return divide(polar_sums(b, point, point).of_sizes, rate);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    vec rise = rise_at(b, point);
    face found = {absolute(value(b, point)), direction_of(rise, norm(rise)), FLAT};
    if (is_positive(b->quadric.bend)) {
        found.bend = ROUND;
        found.radius = divide(norm(rise), b->quadric.bend);
    }
    return found;
}

static num segment_floor(const body *b, const vec *from, const vec *to, int side) {
    num first = low_end(signed_by(side, polar_sums(b, from, from).plain));
    num between = low_end(signed_by(side, polar_sums(b, from, to).plain));
    num last = low_end(signed_by(side, polar_sums(b, to, to).plain));
    num lowest = least(first, last);
    if (is_positive(sub(lowest, between))) {
        lowest = add(between, divide(mul(sub(first, between), sub(last, between)),
                                     add(sub(first, between), sub(last, between))));
    } else {
        lowest = least(lowest, between);
    }
    lowest = low_end(lowest);
    vec rises[] = {rise_at(b, from), rise_at(b, to)};
    at_ends under = under_norm(rises[0], rises[1]);
    num rise = is_negative(lowest) ? positive_part(least(under.first, under.last))
                                   : most(norm(rises[0]), norm(rises[1]));
    return low_end(distance_for(lowest, rise, b->quadric.bend));
}

static int crossings(const body *b, const line *ray, root_on_line found[2]) {
    vec rise = rise_at(b, &ray->origin);
    return solve_quadratic(dot(bent(b, ray->direction), ray->direction), dot(rise, ray->direction),
                           level_at(b, &ray->origin, rise), found);
}

const geometry TYPED(quadric_geometry) = {.unbounded = true,
                                          .bends_unevenly = true,
                                          .prepare = prepare,
                                          .value = value,
                                          .far_side = far_side,
                                          .face_count = 1,
                                          .face = only_face,
                                          .segment_floor = segment_floor,
                                          .crossings = crossings,
                                          .slack = slack};
