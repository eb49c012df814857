// Lanes as the host's vectors. See lanes.h.
#ifndef RG_VECTORS_H
#define RG_VECTORS_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))

typedef float real __attribute__((vector_size(4 * LANES)));
typedef int32_t real_bits __attribute__((vector_size(4 * LANES)));
typedef uint32_t real_words __attribute__((vector_size(4 * LANES)));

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
    x = vmin(x, __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
    x = vmin(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
    x = vmin(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
    return vmin(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
#elif LANES == 8
    x = vmin(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
    x = vmin(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
    return vmin(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6));
#else
    x = vmin(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));
    return vmin(x, __builtin_shufflevector(x, x, 1, 0, 3, 2));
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

INLINE real_words words_of(real x) {
    return (real_words)x;
}

INLINE real real_of(real_words words) {
    return (real)words;
}

// Toward zero.
INLINE real_bits whole_of(real x) {
    return __builtin_convertvector(x, real_bits);
}

INLINE real from_whole(real_bits whole) {
    return __builtin_convertvector(whole, real);
}

INLINE float in_lane(real x, int lane) {
    return x[lane];
}

// The single calls fill every lane with one ray.
#ifdef EXPORT_BATCH
#define DISTINCT_LANES LANES
#else
#define DISTINCT_LANES 1
#endif

INLINE real with_lane(real x, int lane, float to) {
    x[lane] = to;
    return DISTINCT_LANES == 1 ? splat(to) : x;
}

#endif
