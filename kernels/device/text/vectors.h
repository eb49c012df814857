// One lane: each work-item has a ray of its own. See lanes/lanes.h.
#ifndef RG_VECTORS_H
#define RG_VECTORS_H

#define INLINE static inline __attribute__((always_inline, unused))
#define LANES 1
#define DISTINCT_LANES 1

typedef float real;
typedef int real_bits;
typedef uint real_words;
typedef int mask; // 0 or 1.

// As macros, these take any address space.
#define load(from) (*(from))
#define load_words(from) as_float(*(from))
#define store(to, x) (*(to) = (x))

#define vfma fma
#define vsqrt sqrt
#define words_of as_uint
#define real_of as_float
#define whole_of convert_int
#define from_whole convert_float

INLINE real splat(float x) {
    return x;
}
INLINE real vmin(real a, real b) {
    return a < b ? a : b;
}
INLINE real vmax(real a, real b) {
    return a > b ? a : b;
}
INLINE mask below(real a, real b) {
    return a < b;
}
INLINE mask at_most(real a, real b) {
    return a <= b;
}
INLINE mask neither_nan(real a, real b) {
    return isordered(a, b);
}
INLINE mask sign_set(real x) {
    return as_int(x) < 0;
}
INLINE mask opposite(mask m) {
    return !m;
}
INLINE real vselect(mask m, real yes, real no) {
    return m ? yes : no;
}
INLINE unsigned lane_bits(mask m) {
    return m;
}
INLINE mask mask_of_bits(unsigned bits) {
    return bits & 1;
}
INLINE real lane_numbers(size_t first) {
    return first;
}
INLINE real least_lane(real x) {
    return x;
}
INLINE float in_lane(real x, int lane) {
    return x;
}
INLINE real with_lane(real x, int lane, float to) {
    return to;
}

#endif
