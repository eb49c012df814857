// A quadric's polynomial F, at a point and along a segment.
#ifndef ORACLE_QUADRIC_H
#define ORACLE_QUADRIC_H

#include "oracle/geometry.h"

enum { TERMS = 10 };

// The terms of F's polar form. With p = q they are F's own; otherwise their sum is the middle one of its
// three Bernstein coefficients on the segment between the two.
static inline void polar_terms(const body *b, const vec *p, const vec *q, num terms[TERMS]) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        terms[i] = mul(component(b->quadric.squares, i), mul(component(*p, i), component(*q, i)));
        terms[3 + i] = mul(
            component(b->quadric.products, i),
            halved(add(mul(component(*p, i), component(*q, j)), mul(component(*p, j), component(*q, i)))));
        terms[6 + i] = mul(component(b->quadric.linear, i), halved(add(component(*p, i), component(*q, i))));
    }
    terms[9] = b->quadric.offset;
}

typedef struct term_sums {
    num plain, of_sizes;
} term_sums;

static inline term_sums polar_sums(const body *b, const vec *p, const vec *q) {
    num terms[TERMS];
    polar_terms(b, p, q, terms);
    term_sums sums = {terms[0], absolute(terms[0])};
    for (int i = 1; i < TERMS; i++) {
        sums = (term_sums){add(sums.plain, terms[i]), add(sums.of_sizes, absolute(terms[i]))};
    }
    return sums;
}

// The quadratic part's matrix, times v.
static inline vec bent(const body *b, vec v) {
    vec s = b->quadric.squares;
    vec p = times(b->quadric.products, exact(0.5));
    return (vec){dot(v, (vec){s.x, p.x, p.z}), dot(v, (vec){p.x, s.y, p.y}), dot(v, (vec){p.z, p.y, s.z})};
}

// Half of the gradient.
static inline vec rise_at(const body *b, const vec *point) {
    return plus(bent(b, *point), times(b->quadric.linear, exact(0.5)));
}

// The s >= 0 at which 2 rise s + bend s^2 = |level|, with the level's sign.
static inline num distance_for(num level, num rise, num bend) {
    num rate = add(rise, root(add(square(rise), mul(bend, absolute(level)))));
    if (is_positive(rate)) {
        return divide(level, rate);
    }
    num most_size = root(divide(absolute(level), bend));
    return hull(neg(most_size), most_size);
}

// On a segment, a norm is no more than the chord between its ends, and no less than this other line.
typedef struct at_ends {
    num first, last;
} at_ends;

static inline at_ends under_norm(vec first, vec last) {
    vec sum = plus(first, last);
    sum = midpoints(sum);
    num length = norm(sum);
    return is_positive(length) ? (at_ends){divide(dot(first, sum), length), divide(dot(last, sum), length)}
                               : (at_ends){exact(0), exact(0)};
}

#endif
