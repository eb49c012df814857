// The number type of the kernels: `real` holds one binary32 per ray, and `mask` one truth value per ray.
//
// Each instruction set supplies the same few operations with the same results, bit for bit:
//   fused(a, b, c)   a b + c, rounded once
//   lesser(a, b)     a < b ? a : b, so b if either is NaN; greater likewise
//   pack(x, plan)    the lanes that plan_packing chose, moved to the front in order
#ifndef RG_LANES_H
#define RG_LANES_H

#include <float.h>
#include <math.h>
#include <raygauge/ray.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))

typedef float real __attribute__((vector_size(4 * LANES)));
typedef int32_t real_bits __attribute__((vector_size(4 * LANES)));

#if LANES == 16
#include "avx512.h"
#elif defined(__AVX2__) && defined(__FMA__)
#include "avx2.h"
#else
#include "portable.h"
#endif

INLINE real splat(float x) {
    return x - (real){0};
}

INLINE real load(const float *from) {
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store(float *to, real x) {
    memcpy(to, &x, sizeof x);
}

INLINE real lane_numbers(size_t first) {
    static const float COUNTING[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(COUNTING) + (float)first;
}

// Words travel in lanes as they are.
INLINE real load_words(const uint32_t *from) {
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store_words(uint32_t *to, real x) {
    memcpy(to, &x, sizeof x);
}

// The least of the lanes, in every lane. None may be NaN.
INLINE real least_lane(real x) {
#if LANES == 16
    x = lesser(x, __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
    x = lesser(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
    x = lesser(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
    return lesser(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
#elif LANES == 8
    x = lesser(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
    x = lesser(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
    return lesser(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6));
#else
    x = lesser(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));
    return lesser(x, __builtin_shufflevector(x, x, 1, 0, 3, 2));
#endif
}

// The inverse of lane_bits. Higher bits are ignored.
INLINE mask mask_of_bits(unsigned bits) {
#if LANES == 16
    return (mask)bits;
#else
    static const uint32_t EACH[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return ((real_bits)load_words(EACH) & (int32_t)(bits & 0xff)) != 0;
#endif
}

// Of sixteen numbers, among those whose bits are set in `chosen`: the bit of the first that is least.
INLINE unsigned lowest_of_sixteen(const float *numbers, unsigned chosen) {
    real least = splat(INFINITY);
#pragma GCC unroll 4
    for (int at = 0; at < 16; at += LANES) {
        least = lesser(choose(mask_of_bits(chosen >> at), load(numbers + at), least), least);
    }
    least = least_lane(least);
    unsigned bits = 0;
#pragma GCC unroll 4
    for (int at = 0; at < 16; at += LANES) {
        bits |= lane_bits(opposite(below(least, load(numbers + at)))) << at;
    }
    bits &= chosen;
    return bits & -bits;
}

INLINE bool any(mask m) {
    return lane_bits(m) != 0;
}

INLINE real magnitude(real x) {
    return (real)((real_bits)x & INT32_MAX);
}

INLINE real with_sign_of(real positive, real sign) {
    return (real)((real_bits)positive | ((real_bits)sign & INT32_MIN));
}

INLINE real clamp(real x, real low, real high) {
    return lesser(greater(x, low), high);
}

// A power of two within a factor of two of 1 / sqrt(x), by halving the exponent.
INLINE real rough_inverse_root(real x) {
    return (real)((0x5f400000 - ((real_bits)x >> 1)) & 0x7f800000);
}

typedef struct vec3 {
    real x, y, z;
} vec3;

INLINE vec3 splat3(rg_vec3 v) {
    return (vec3){splat(v.x), splat(v.y), splat(v.z)};
}

INLINE vec3 minus(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE vec3 times(vec3 v, real factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

// from + t direction
INLINE vec3 along(vec3 from, vec3 direction, real t) {
    return (vec3){fused(t, direction.x, from.x), fused(t, direction.y, from.y),
                  fused(t, direction.z, from.z)};
}

INLINE real dot(vec3 a, vec3 b) {
    return fused(a.z, b.z, fused(a.y, b.y, a.x * b.x));
}

INLINE real hypotenuse(real a, real b) {
    return root(fused(a, a, b * b));
}

INLINE vec3 choose3(mask m, vec3 yes, vec3 no) {
    return (vec3){choose(m, yes.x, no.x), choose(m, yes.y, no.y), choose(m, yes.z, no.z)};
}

// For a vector of length near 1. It vanishes only where rounding hides the surface, and any normal is right.
INLINE vec3 normalised(vec3 v) {
    real length2 = dot(v, v);
    return choose3(below(splat(0x1p-100F), length2), times(v, 1.0F / root(length2)),
                   splat3((rg_vec3){0, 0, 1}));
}

#endif
