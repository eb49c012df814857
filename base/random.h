// Random numbers that are a pure function of a seed, a stream and an index. They use only exactly rounded
// arithmetic, so every machine draws the same rays.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include "vector.h"

#define R123_USE_SSE 0 // Philox uses none, and its headers are slow to compile.
#include <Random123/philox.h>
#include <string.h>

typedef struct rng {
    philox4x64_ctr_t counter;
    philox4x64_key_t key;
    uint64_t choices; // What is left of a draw for one_of().
} rng;

typedef int32_t wide_words __attribute__((vector_size(4 * WIDTH)));

SPACE_OP rng make_rng(uint64_t seed, uint64_t stream, uint64_t index) {
    return (rng){.counter = {{index, 0, 0, 0}}, .key = {{seed, stream}}};
}

// Seven rounds is the fewest that Philox's authors found to pass BigCrush.
SPACE_OP philox4x64_ctr_t next_random_block(rng *d) {
    d->counter.v[1]++;
    return philox4x64_R(7, d->counter, d->key);
}

SPACE_OP wide_words random_words(rng *d) {
    typedef uint64_t four __attribute__((vector_size(32)));
    philox4x64_ctr_t drawn = next_random_block(d);
    return (wide_words)(four){drawn.v[0], drawn.v[1], drawn.v[2], drawn.v[3]};
}

// From 0 to count - 1.
static inline int one_of(rng *d, int count) {
    if (d->choices >> 24 < (uint64_t)count) {
        d->choices = next_random_block(d).v[0];
    }
    int choice = (int)(d->choices % (uint64_t)count);
    d->choices /= (uint64_t)count;
    return choice;
}

static inline bool one_in(rng *d, int count) {
    return one_of(d, count) == 0;
}

SPACE_OP wide uniforms(rng *d, double from, double to) {
    return from +
           (to - from) * ((__builtin_convertvector(random_words(d), wide) + 0x1.00000001p31) * 0x1p-32);
}

SPACE_OP wide signs(rng *d) {
    return wide_sign(uniforms(d, -1, 1));
}

// A positive double's bits, read as a number, rise with its logarithm.
SPACE_OP double rough_log(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return (double)(int64_t)bits * 0x1p-52;
}

// Every binade between two positive numbers is equally likely.
SPACE_OP wide magnitudes(rng *d, double from, double to) {
    return to > from ? (wide)((wide_bits)(uniforms(d, rough_log(from), rough_log(to)) + 0x1p20) << 20)
                     : spread(from);
}

SPACE_OP w3 cube_points(rng *d) {
    w3 p;
    p.x = uniforms(d, -1, 1);
    p.y = uniforms(d, -1, 1);
    p.z = uniforms(d, -1, 1);
    return p;
}

// Polynomials stand in for the sine and cosine of half the angle: the angles are even to a few per cent.
SPACE_OP w3 circle_points(rng *d) {
    wide half = uniforms(d, -1, 1);
    wide sine = half * (1.5532 - 0.5532 * half * half);
    wide cosine = (1 - half * half) * (1 - 0.2146 * half * half);
    wide scale = 1 / (sine * sine + cosine * cosine);
    return (w3){(cosine * cosine - sine * sine) * scale, 2 * sine * cosine * scale, spread(0)};
}

SPACE_OP w3 disc_points(rng *d) {
    wide radius = wide_sqrt(uniforms(d, 0, 1));
    return w3_scaled(circle_points(d), radius);
}

SPACE_OP w3 sphere_points(rng *d) {
    wide z = uniforms(d, -1, 1);
    w3 around = w3_scaled(circle_points(d), wide_sqrt(1 - z * z));
    return (w3){around.x, around.y, z};
}

// One at a time.
static inline uint32_t random_bits(rng *d) {
    return (uint32_t)random_words(d)[0];
}
static inline double uniform(rng *d, double from, double to) {
    return uniforms(d, from, to)[0];
}
static inline double either_sign(rng *d) {
    return 1 - 2.0 * one_of(d, 2);
}
static inline double any_magnitude(rng *d, double from, double to) {
    return magnitudes(d, from, to)[0];
}
static inline v3 in_cube(rng *d) {
    return w3_lane(cube_points(d), 0);
}
static inline v3 on_circle(rng *d) {
    return w3_lane(circle_points(d), 0);
}
static inline v3 on_sphere(rng *d) {
    return w3_lane(sphere_points(d), 0);
}

#endif
