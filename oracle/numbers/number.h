// The oracle's number: an interval that is certain to hold the true value.
//
// The geometry and the rules are written once on `num`, and compiled twice: on pairs of doubles for the
// filter, and on MPFI. The sphere is also compiled on vectors of doubles, for screen.c.
// TYPED() keeps the sets of symbols apart. Each type supplies:
//   exact(x)               the double x
//   add sub mul divide neg square root absolute least most
//                          root treats a negative part as zero; divide gives up if the divisor may be zero
//   hull(a, b)             the smallest interval that holds both
//   low_end high_end middle  single points of an interval
//   low(x), high(x)        its ends as doubles, rounded outward
//   exceeds(x, limit)      whether all of x is above the double; within(x, limit) whether none of it is
//   sine_of_degrees(d, q)  the sine of d degrees and q quarter turns more
//   working_bits()
#ifndef ORACLE_NUMBER_H
#define ORACLE_NUMBER_H

#include "oracle/context.h"

#include <math.h>

// The ends of sine_of_degrees(), from MPFR.
void sine_of_degrees_in_doubles(float degrees, int quarter_turns, double ends[2]);

#ifdef ORACLE_MPFR
#include "mpfi_number.h"
#define TYPED(name) name##_mpfr
#elifdef ORACLE_LANES
#include "lanes_number.h"
#ifdef __AVX512F__
#define TYPED(name) name##_avx512
#else
#define TYPED(name) name##_avx
#endif
#else
#include "double_number.h"
#define TYPED(name) name##_filter
#endif

static inline double estimate(num x) {
    return 0.5 * low(x) + 0.5 * high(x);
}

static inline bool is_positive(num x) {
    return exceeds(x, 0);
}

static inline bool is_negative(num x) {
    return high(x) < 0;
}

static inline bool straddles(num x, double limit) {
    return !exceeds(x, limit) && !within(x, limit);
}

static inline num positive_part(num x) {
    return most(x, exact(0));
}

static inline num clamped(num x, num from, num to) {
    return least(most(x, from), to);
}

static inline num hypotenuse(num a, num b) {
    return root(add(square(a), square(b)));
}

static inline num halved(num x) {
    return scaled(x, 0.5);
}

static inline num signed_by(int sign, num x) {
    return sign < 0 ? neg(x) : x;
}

static inline num scaled_signed(num x, double factor) {
    return signed_by(factor < 0 ? -1 : 1, scaled(x, fabs(factor)));
}

// A point near a / b, or 0 if b may be zero. Only for choosing where to look: nothing rests on it.
static inline num rough_quotient(num a, num b) {
    return is_positive(b) || is_negative(b) ? middle(divide(a, b)) : exact(0);
}

#endif
