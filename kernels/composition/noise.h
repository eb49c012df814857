// Perlin's improved noise on lanes, with an integer hash of the lattice point in place of his table.
#ifndef RG_NOISE_H
#define RG_NOISE_H

#include "lanes/lanes.h"

// One of the twelve directions to a cube's edges, times the offset from the lattice point.
INLINE real corner_ramp(real_words key, vec3 offset) {
    real_words hash = (key ^ key >> 15) * 0x2c1b3c6dU;
    real_words flat_axis = (hash >> 16) * 3 >> 16;
    real first = vselect(sign_set(real_of(flat_axis - 1)), offset.y, offset.x);
    real second = vselect(sign_set(real_of(flat_axis - 2)), offset.z, offset.y);
    return real_of(words_of(first) ^ (hash << 16 & 0x80000000U)) +
           real_of(words_of(second) ^ (hash << 17 & 0x80000000U));
}

INLINE real faded(real x) {
    return x * x * x * vfma(x, vfma(x, splat(6), splat(-15)), splat(10));
}

INLINE real between(real a, real b, real share) {
    return vfma(b - a, share, a);
}

// Past 2^30 cells a point has no fraction left, and the noise is zero wherever it is.
INLINE real lattice_fraction(real x, uint32_t multiplier, real_words *key) {
    x = clamp(x, splat(-0x1p30F), splat(0x1p30F));
    real whole = from_whole(whole_of(x));
    whole = vselect(below(x, whole), whole - 1.0F, whole);
    *key += (real_words)whole_of(whole) * multiplier;
    return x - whole;
}

INLINE real perlin(vec3 p) {
    const uint32_t step_x = 0x9e3779b1U;
    const uint32_t step_y = 0x85ebca77U;
    const uint32_t step_z = 0xc2b2ae3dU;
    real_words key = {0};
    vec3 f;
    f.x = lattice_fraction(p.x, step_x, &key);
    f.y = lattice_fraction(p.y, step_y, &key);
    f.z = lattice_fraction(p.z, step_z, &key);
    real edges[4];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        real_words at = key + (i % 2 * step_y + i / 2 * step_z);
        real y = i % 2 ? f.y - 1.0F : f.y;
        real z = i / 2 ? f.z - 1.0F : f.z;
        edges[i] = between(corner_ramp(at, (vec3){f.x, y, z}),
                           corner_ramp(at + step_x, (vec3){f.x - 1.0F, y, z}), faded(f.x));
    }
    return between(between(edges[0], edges[1], faded(f.y)), between(edges[2], edges[3], faded(f.y)),
                   faded(f.z));
}

#endif
