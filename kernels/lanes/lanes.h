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

// Of sixteen numbers, among those whose bits are set in `chosen`: the bits of the least.
INLINE unsigned lowest_of_sixteen(const float *numbers, unsigned chosen) {
#if LANES == 16
    __m512 all = _mm512_loadu_ps(numbers);
    return _mm512_mask_cmp_ps_mask((__mmask16)chosen, all,
                                   _mm512_set1_ps(_mm512_mask_reduce_min_ps((__mmask16)chosen, all)),
                                   _CMP_LE_OQ);
#else
    int best = __builtin_ctz(chosen);
    for (chosen &= chosen - 1; chosen; chosen &= chosen - 1) {
        best = numbers[__builtin_ctz(chosen)] < numbers[best] ? __builtin_ctz(chosen) : best;
    }
    return 1U << best;
#endif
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
