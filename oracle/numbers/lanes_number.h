// Intervals of doubles for several rays at once, on AVX-512 or AVX. See number.h and double_number.h.
//
// A test on such a number holds only if it holds in every lane, and low() and high() span all lanes.
#ifndef ORACLE_LANES_NUMBER_H
#define ORACLE_LANES_NUMBER_H

#include <immintrin.h>

#define NUMBER_OP static inline __attribute__((always_inline))

#ifdef __AVX512F__
#define INTRINSIC(name) _mm512_##name##_pd
typedef __m512d doubles;
NUMBER_OP unsigned lanes_below(doubles a, doubles b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
#else
#define INTRINSIC(name) _mm256_##name##_pd
typedef __m256d doubles;
NUMBER_OP unsigned lanes_below(doubles a, doubles b) {
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}
#endif

enum { LANES = sizeof(doubles) / sizeof(double), EVERY_LANE = (1 << LANES) - 1 };

typedef struct num {
    doubles minus_low, high;
} num;

NUMBER_OP doubles greater(doubles a, doubles b) {
    return INTRINSIC(max)(a, b);
}
NUMBER_OP doubles lesser(doubles a, doubles b) {
    return INTRINSIC(min)(a, b);
}

NUMBER_OP num exact_lanes(doubles x) {
    return (num){-x, x};
}
NUMBER_OP num exact(double x) {
    return exact_lanes(INTRINSIC(set1)(x));
}

// One bit for each lane.
NUMBER_OP unsigned lanes_exceeding(num x, double limit) {
    return lanes_below(x.minus_low, INTRINSIC(set1)(-limit));
}
NUMBER_OP unsigned lanes_within(num x, double limit) {
    return EVERY_LANE ^ lanes_below(INTRINSIC(set1)(limit), x.high);
}

NUMBER_OP bool exceeds(num x, double limit) {
    return lanes_exceeding(x, limit) == EVERY_LANE;
}
NUMBER_OP bool within(num x, double limit) {
    return lanes_within(x, limit) == EVERY_LANE;
}
NUMBER_OP num neg(num x) {
    return (num){x.high, x.minus_low};
}

NUMBER_OP double high(num x) {
    double most = x.high[0];
    for (int lane = 1; lane < LANES; lane++) {
        most = x.high[lane] > most ? x.high[lane] : most;
    }
    return most;
}

NUMBER_OP double low(num x) {
    return -high(neg(x));
}
NUMBER_OP num middle(num x) {
    return exact_lanes(0.5 * (x.high - x.minus_low));
}
NUMBER_OP num add(num a, num b) {
    return (num){a.minus_low + b.minus_low, a.high + b.high};
}
NUMBER_OP num sub(num a, num b) {
    return add(a, neg(b));
}
NUMBER_OP num hull(num a, num b) {
    return (num){greater(a.minus_low, b.minus_low), greater(a.high, b.high)};
}
NUMBER_OP num most(num a, num b) {
    return (num){lesser(a.minus_low, b.minus_low), greater(a.high, b.high)};
}
NUMBER_OP num least(num a, num b) {
    return neg(most(neg(a), neg(b)));
}
NUMBER_OP num scaled(num x, double factor) {
    return (num){x.minus_low * factor, x.high * factor};
}
NUMBER_OP num absolute(num x) {
    return most(most(x, neg(x)), exact(0));
}

NUMBER_OP doubles greatest_product(num a, num b) {
    return greater(greater(a.high * b.high, a.minus_low * b.minus_low),
                   greater(-a.minus_low * b.high, a.high * -b.minus_low));
}

NUMBER_OP num mul(num a, num b) {
    return (num){greatest_product(neg(a), b), greatest_product(a, b)};
}

NUMBER_OP num square(num x) {
    num size = absolute(x);
    return (num){size.minus_low * -size.minus_low, size.high * size.high};
}

NUMBER_OP num root(num x) {
    x = most(x, exact(0));
    return (num){INTRINSIC(sqrt)(-x.minus_low) * -(1 - 0x1p-52), INTRINSIC(sqrt)(x.high)};
}

// Only by a positive number.
NUMBER_OP num divide(num a, num b) {
    if (!exceeds(b, 0)) {
        give_up();
        return exact(0);
    }
    return mul(a, (num){-1 / b.high, 1 / -b.minus_low});
}

#endif
