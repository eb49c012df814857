// Eight lanes on AVX2 with FMA, or four for the single calls. See lanes.h.
#ifndef RG_AVX2_H
#define RG_AVX2_H

#include <immintrin.h>

#if LANES == 8
#define INTRINSIC(name) _mm256_##name##_ps
#else
#define INTRINSIC(name) _mm_##name##_ps
#endif

// Only the sign bit of a lane counts.
typedef real_bits mask;

INLINE real vfma(real a, real b, real c) {
    return INTRINSIC(fmadd)(a, b, c);
}
INLINE real vsqrt(real x) {
    return INTRINSIC(sqrt)(x);
}
INLINE real vmin(real a, real b) {
    return INTRINSIC(min)(a, b);
}
INLINE real vmax(real a, real b) {
    return INTRINSIC(max)(a, b);
}
INLINE mask below(real a, real b) {
    return (mask)INTRINSIC(cmp)(a, b, _CMP_LT_OQ);
}
INLINE mask at_most(real a, real b) {
    return (mask)INTRINSIC(cmp)(a, b, _CMP_LE_OQ);
}
INLINE mask neither_nan(real a, real b) {
    return (mask)INTRINSIC(cmp)(a, b, _CMP_ORD_Q);
}
INLINE mask sign_set(real x) {
    return (mask)x;
}
INLINE mask opposite(mask m) {
    return ~m;
}
INLINE real vselect(mask m, real yes, real no) {
    return INTRINSIC(blendv)(no, yes, (real)m);
}
INLINE unsigned lane_bits(mask m) {
    return (unsigned)INTRINSIC(movemask)((real)m);
}

#if LANES == 8
typedef __m256i packing;

// Picks the chosen lanes' numbers out of the bytes 0 to 7.
INLINE packing plan_packing(mask m) {
    uint64_t chosen_bytes = _pdep_u64(lane_bits(m), 0x0101010101010101) * 0xff;
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)_pext_u64(0x0706050403020100, chosen_bytes)));
}

INLINE real pack(real x, packing plan) {
    return _mm256_permutevar8x32_ps(x, plan);
}
#else
typedef __m128i packing;

// Picks the chosen lanes' numbers out of the bytes 0 to 3.
INLINE packing plan_packing(mask m) {
    return _mm_cvtepu8_epi32(
        _mm_cvtsi32_si128((int)_pext_u32(0x03020100, _pdep_u32(lane_bits(m), 0x01010101) * 0xff)));
}

INLINE real pack(real x, packing plan) {
    return _mm_permutevar_ps(x, plan);
}
#endif

#endif
