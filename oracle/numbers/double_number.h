// Intervals of doubles. See number.h.
//
// The processor rounds upward while the filter runs, and the lower end is stored negated, so one vector
// instruction rounds both ends outward. Overflow and NaN are not handled here: the caller finds them in the
// floating-point flags and discards the result.
#ifndef ORACLE_DOUBLE_NUMBER_H
#define ORACLE_DOUBLE_NUMBER_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define NUMBER_OP static inline __attribute__((always_inline))

typedef double num __attribute__((vector_size(16))); // {-low, high}

#ifdef __SSE2__
NUMBER_OP num hull(num a, num b) {
    return _mm_max_pd(a, b);
}
NUMBER_OP num overlap(num a, num b) {
    return _mm_min_pd(a, b);
}
NUMBER_OP num both_roots(num x) {
    return _mm_sqrt_pd(x);
}
#else
NUMBER_OP num hull(num a, num b) {
    return (num){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}
NUMBER_OP num overlap(num a, num b) {
    return (num){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}
NUMBER_OP num both_roots(num x) {
    return (num){sqrt(x[0]), sqrt(x[1])};
}
#endif

// Doubles need no pool.
NUMBER_OP void restart_numbers(int bits) {
    (void)bits;
}
typedef int number_mark;
NUMBER_OP number_mark mark_numbers(void) {
    return 0;
}
NUMBER_OP void rewind_numbers(number_mark mark) {
    (void)mark;
}
NUMBER_OP num kept_past(number_mark mark, num x) {
    (void)mark;
    return x;
}

NUMBER_OP int working_bits(void) {
    return 53;
}
NUMBER_OP num exact(double x) {
    return (num){-x, x};
}
NUMBER_OP double low(num x) {
    return -x[0];
}
NUMBER_OP double high(num x) {
    return x[1];
}
NUMBER_OP bool exceeds(num x, double limit) {
    return low(x) > limit;
}
NUMBER_OP bool within(num x, double limit) {
    return high(x) <= limit;
}
NUMBER_OP num low_end(num x) {
    return exact(low(x));
}
NUMBER_OP num high_end(num x) {
    return exact(high(x));
}
NUMBER_OP num middle(num x) {
    return exact(0.5 * (low(x) + high(x)));
}
NUMBER_OP num neg(num x) {
    return (num){x[1], x[0]};
}
NUMBER_OP num add(num a, num b) {
    return a + b;
}
NUMBER_OP num sub(num a, num b) {
    return a + neg(b);
}
NUMBER_OP num most(num a, num b) {
    return (num){overlap(a, b)[0], hull(a, b)[1]};
}
NUMBER_OP num least(num a, num b) {
    return (num){hull(a, b)[0], overlap(a, b)[1]};
}

// By a double that is not negative.
NUMBER_OP num scaled(num x, double factor) {
    return x * factor;
}

NUMBER_OP num mul(num a, num b) {
    num flipped = neg(a);
    return hull(hull(a * b[1], flipped * b[0]), hull(a * -b[0], flipped * -b[1]));
}

NUMBER_OP num absolute(num x) {
    num flipped = neg(x);
    return (num){overlap(overlap(x, flipped), (num){0, 0})[0], hull(x, flipped)[1]};
}

NUMBER_OP num square(num x) {
    num size = absolute(x);
    return size * (num){-size[0], size[1]};
}

// Both roots are rounded up, so the lower one steps back by an ulp.
NUMBER_OP num root(num x) {
    return both_roots(hull((num){-x[0], x[1]}, (num){0, 0})) * (num){-(1 - 0x1p-52), 1};
}

NUMBER_OP num divide(num a, num b) {
    if (__builtin_expect(!(low(b) > 0), 0)) {
        if (!(high(b) < 0)) {
            give_up();
            return exact(0);
        }
        a = neg(a);
        b = neg(b);
    }
    return hull(a / low(b), a / high(b));
}

NUMBER_OP num sine_of_degrees(float degrees, int quarter_turns) {
    double ends[2];
    sine_of_degrees_in_doubles(degrees, quarter_turns, ends);
    return (num){-ends[0], ends[1]};
}

#endif
