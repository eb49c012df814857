// Intervals of MPFR numbers, through MPFI. See number.h.
//
// Results come from a per-thread pool and live until restart_numbers(), so they can be passed as values.
#ifndef ORACLE_MPFI_NUMBER_H
#define ORACLE_MPFI_NUMBER_H

#include <mpfi.h>

typedef mpfi_srcptr num;

// Ends the life of every number, and sets the precision of those to come.
void restart_numbers(int bits);

typedef struct number_mark {
    struct number_page *page;
    size_t used;
} number_mark;

// Rewinding ends the life of the numbers made since the mark.
number_mark mark_numbers(void);
void rewind_numbers(number_mark mark);

// Rewinds, and returns x widened to ends that are doubles.
num kept_past(number_mark mark, num x);

void release_numbers(void);
int working_bits(void);
mpfi_ptr fresh_number(void);

#define UNARY_OP(name, call)                                                                                 \
    static inline num name(num x) {                                                                          \
        mpfi_ptr result = fresh_number();                                                                    \
        call(result, x);                                                                                     \
        return result;                                                                                       \
    }
#define BINARY_OP(name, call, second)                                                                        \
    static inline num name(num a, second b) {                                                                \
        mpfi_ptr result = fresh_number();                                                                    \
        call(result, a, b);                                                                                  \
        return result;                                                                                       \
    }

UNARY_OP(neg, mpfi_neg)
UNARY_OP(square, mpfi_sqr)
UNARY_OP(absolute, mpfi_abs)
BINARY_OP(add, mpfi_add, num)
BINARY_OP(sub, mpfi_sub, num)
BINARY_OP(mul, mpfi_mul, num)
BINARY_OP(hull, mpfi_union, num)

num exact(double x);
num scaled(num x, double factor);
num divide(num a, num b);
num root(num x);
num least(num a, num b);
num most(num a, num b);
num low_end(num x);
num high_end(num x);
num middle(num x);
num sine_of_degrees(float degrees, int quarter_turns);

static inline double low(num x) {
    return mpfr_get_d(&x->left, MPFR_RNDD);
}
static inline double high(num x) {
    return mpfr_get_d(&x->right, MPFR_RNDU);
}
static inline bool exceeds(num x, double limit) {
    return mpfr_cmp_d(&x->left, limit) > 0;
}
static inline bool within(num x, double limit) {
    return mpfr_cmp_d(&x->right, limit) <= 0;
}

#endif
