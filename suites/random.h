// Random numbers that are a pure function of a seed, a stream and an index. They use only exactly rounded
// arithmetic, so every machine draws the same rays.
#ifndef SUITES_RANDOM_H
#define SUITES_RANDOM_H

#include "space.h"

#include <Random123/philox.h>
#include <stdbool.h>
#include <string.h>

typedef struct dice {
    philox4x64_ctr_t counter;
    philox4x64_key_t key;
    uint32_t words[8];
    int left;
} dice;

static inline dice make_dice(uint64_t seed, uint64_t stream, uint64_t index) {
    return (dice){.counter = {{index, 0, 0, 0}}, .key = {{seed, stream}}};
}

static inline uint32_t random_bits(dice *d) {
    if (d->left == 0) {
        // Seven rounds is the fewest that Philox's authors found to pass BigCrush.
        philox4x64_ctr_t drawn = philox4x64_R(7, d->counter, d->key);
        memcpy(d->words, drawn.v, sizeof d->words);
        d->counter.v[1]++;
        d->left = 8;
    }
    return d->words[--d->left];
}

// From 0 to count - 1.
static inline int one_of(dice *d, int count) {
    return (int)((uint64_t)random_bits(d) * (uint64_t)count >> 32);
}

static inline bool one_in(dice *d, int count) {
    return one_of(d, count) == 0;
}

static inline double uniform(dice *d, double from, double to) {
    return from + (to - from) * (random_bits(d) + 0.5) * 0x1p-32;
}

static inline double either_sign(dice *d) {
    return 1 - 2.0 * one_of(d, 2);
}

// Every binade between two positive numbers is equally likely.
static inline double any_magnitude(dice *d, double from, double to) {
    uint64_t ends[2];
    memcpy(ends, (double[]){from, to}, sizeof ends);
    uint64_t bits = ends[0] + (to > from ? ((ends[1] - ends[0]) >> 32) * random_bits(d) : 0);
    double drawn = 0;
    memcpy(&drawn, &bits, sizeof drawn);
    return drawn;
}

static inline v3 in_cube(dice *d) {
    v3 p;
    p.x = uniform(d, -1, 1);
    p.y = uniform(d, -1, 1);
    p.z = uniform(d, -1, 1);
    return p;
}

static inline v3 in_disc(dice *d) {
    v3 p = {0};
    do {
        p.x = uniform(d, -1, 1);
        p.y = uniform(d, -1, 1);
    } while (v3_dot(p, p) >= 1);
    return p;
}

static inline v3 on_circle(dice *d) {
    return v3_unit(in_disc(d));
}

// Marsaglia's method.
static inline v3 on_sphere(dice *d) {
    v3 p = in_disc(d);
    double radius2 = v3_dot(p, p);
    double stretch = 2 * sqrt(1 - radius2);
    return (v3){p.x * stretch, p.y * stretch, 1 - 2 * radius2};
}

#endif
