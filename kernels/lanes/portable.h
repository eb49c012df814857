// Four lanes in the compiler's own vectors: SSE2 on x86-64, NEON on Arm. See lanes.h.
#ifndef RG_PORTABLE_H
#define RG_PORTABLE_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef real_bits mask;
typedef real_bits packing;

#if defined(__aarch64__) || defined(__FP_FAST_FMAF)
INLINE real vfma(real a, real b, real c) {
    return (real){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                  fmaf(a[3], b[3], c[3])};
}
#else
// The product is exact in double, so only the sum is rounded twice. That matters only if the first rounding
// lands on a binary32 tie or among the subnormals, and only then is the slow fmaf called.
static __attribute__((noinline, unused)) real vfma(real a, real b, real c) {
    typedef double wide __attribute__((vector_size(32)));
    typedef int64_t wide_bits __attribute__((vector_size(32)));
    wide sum = __builtin_convertvector(a, wide) * __builtin_convertvector(b, wide) +
               __builtin_convertvector(c, wide);
    real result = __builtin_convertvector(sum, real);
    real_bits dropped = __builtin_convertvector((wide_bits)sum, real_bits) & 0x1fffffff;
    real_bits size = (real_bits)result & INT32_MAX;
    mask doubtful = (dropped == 0x10000000) | (size <= 0x00800000);
    if (doubtful[0] | doubtful[1] | doubtful[2] | doubtful[3]) {
        for (int lane = 0; lane < LANES; lane++) {
            if (doubtful[lane] && sum[lane] != 0) {
                result[lane] = fmaf(a[lane], b[lane], c[lane]);
            }
        }
    }
    return result;
}
#endif

INLINE real vsqrt(real x) {
    return (real){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}
INLINE mask below(real a, real b) {
    return a < b;
}
INLINE mask at_most(real a, real b) {
    return a <= b;
}
INLINE mask neither_nan(real a, real b) {
    return (a <= b) | (b < a);
}
INLINE mask sign_set(real x) {
    return (real_bits)x >> 31;
}
INLINE mask opposite(mask m) {
    return ~m;
}
INLINE real vselect(mask m, real yes, real no) {
    return (real)((m & (real_bits)yes) | (~m & (real_bits)no));
}
#ifdef __SSE2__
INLINE real vmin(real a, real b) {
    return _mm_min_ps(a, b);
}
INLINE real vmax(real a, real b) {
    return _mm_max_ps(a, b);
}
#else
INLINE real vmin(real a, real b) {
    return vselect(a < b, a, b);
}
INLINE real vmax(real a, real b) {
    return vselect(a > b, a, b);
}
#endif
INLINE unsigned lane_bits(mask m) {
    return (unsigned)((m[0] & 1) | (m[1] & 2) | (m[2] & 4) | (m[3] & 8));
}

INLINE packing plan_packing(mask m) {
    packing plan = {0};
    int kept = 0;
    for (int lane = 0; lane < LANES; lane++) {
        plan[kept] = lane;
        kept -= m[lane];
    }
    return plan;
}

INLINE real pack(real x, packing plan) {
    return (real){x[plan[0]], x[plan[1]], x[plan[2]], x[plan[3]]};
}

#endif
