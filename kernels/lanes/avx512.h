// Sixteen lanes on AVX-512. See lanes.h.
#ifndef RG_AVX512_H
#define RG_AVX512_H

#include <immintrin.h>

typedef __mmask16 mask;
typedef __mmask16 packing;

INLINE real vfma(real a, real b, real c) {
    return _mm512_fmadd_ps(a, b, c);
}
INLINE real vsqrt(real x) {
    return _mm512_sqrt_ps(x);
}
INLINE real vmin(real a, real b) {
    return _mm512_min_ps(a, b);
}
INLINE real vmax(real a, real b) {
    return _mm512_max_ps(a, b);
}
INLINE mask below(real a, real b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE mask at_most(real a, real b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
INLINE mask neither_nan(real a, real b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_ORD_Q);
}
INLINE mask sign_set(real x) {
    return _mm512_movepi32_mask((__m512i)x);
}
INLINE mask opposite(mask m) {
    return (mask)~m;
}
INLINE real vselect(mask m, real yes, real no) {
    return _mm512_mask_blend_ps(m, no, yes);
}
INLINE unsigned lane_bits(mask m) {
    return m;
}
INLINE packing plan_packing(mask m) {
    return m;
}

// Merging into x avoids the false dependency that the zeroing form has on Zen 4 and 5.
INLINE real pack(real x, packing plan) {
    return _mm512_mask_compress_ps(x, plan, x);
}

#endif
