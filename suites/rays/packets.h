// Draws eight rays of a family, built the same way from different numbers. It is compiled for each
// instruction set, with the same results.
#ifndef SUITES_RAYS_PACKETS_H
#define SUITES_RAYS_PACKETS_H

#include "families.h"

typedef struct volley {
    family family;
    double passing_gap; // Above 0: see draw_passing_rays.
    const specimen *specimen;
    dice dice;
    double reach; // How far from the centre a ray may start.
} volley;

typedef void shooter(volley *, rg_ray rays[WIDTH], double gaps[WIDTH]);
shooter shoot_baseline, shoot_avx2, shoot_avx512dq;

#endif
