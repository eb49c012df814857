// The number type of the kernels: `real` holds one binary32 per ray, and `mask` one truth value per ray.
//
// Each instruction set supplies the same few operations with the same results, bit for bit:
//   vfma(a, b, c)    a b + c, rounded once
//   vmin(a, b)       a < b ? a : b, so b if either is NaN; vmax likewise
//   pack(x, plan)    the lanes that plan_packing chose, moved to the front in order
#ifndef RG_LANES_H
#define RG_LANES_H

#include "vectors.h"

#include <raygauge/ray.h>

// Of sixteen numbers, among those whose bits are set in `chosen`: the bit of the first that is least.
INLINE unsigned lowest_of_sixteen(const float *numbers, unsigned chosen) {
    real least = splat(INFINITY);
#pragma GCC unroll 4
    for (int at = 0; at < 16; at += LANES) {
        least = vmin(vselect(mask_of_bits(chosen >> at), load(numbers + at), least), least);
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

INLINE real vabs(real x) {
    return real_of(words_of(x) & 0x7fffffffU);
}

INLINE real with_sign_of(real positive, real sign) {
    return real_of(words_of(positive) | (words_of(sign) & 0x80000000U));
}

INLINE real clamp(real x, real low, real high) {
    return vmin(vmax(x, low), high);
}

// A power of two within a factor of two of 1 / sqrt(x), by halving the exponent.
INLINE real rough_inverse_root(real x) {
    return real_of((0x5f400000U - (words_of(x) >> 1)) & 0x7f800000U);
}

// The power of two that brings a normal x below 2^127 to between 1 and 2. Any lesser x counts as 2^-126.
INLINE real rough_inverse(real x) {
    return real_of(0x7f000000U - (words_of(vmax(x, splat(0x1p-126F))) & 0x7f800000U));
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

INLINE vec3 negated(vec3 v) {
    return (vec3){-v.x, -v.y, -v.z};
}

INLINE vec3 times(vec3 v, real factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

// from + t direction
INLINE vec3 along(vec3 from, vec3 direction, real t) {
    return (vec3){vfma(t, direction.x, from.x), vfma(t, direction.y, from.y), vfma(t, direction.z, from.z)};
}

INLINE real dot(vec3 a, vec3 b) {
    return vfma(a.z, b.z, vfma(a.y, b.y, a.x * b.x));
}

INLINE real largest_component(vec3 v) {
    return vmax(vmax(vabs(v.x), vabs(v.y)), vabs(v.z));
}

INLINE real hypotenuse(real a, real b) {
    return vsqrt(vfma(a, a, b * b));
}

INLINE vec3 vselect3(mask m, vec3 yes, vec3 no) {
    return (vec3){vselect(m, yes.x, no.x), vselect(m, yes.y, no.y), vselect(m, yes.z, no.z)};
}

// For a vector of length near 1. It vanishes only where rounding hides the surface, and any normal is right.
INLINE vec3 normalised(vec3 v) {
    real length2 = dot(v, v);
    return vselect3(below(splat(0x1p-100F), length2), times(v, 1.0F / vsqrt(length2)),
                    splat3((rg_vec3){0, 0, 1}));
}

#endif
