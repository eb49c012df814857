// Draws eight rays of a family, built the same way from different numbers. It is compiled for each
// instruction set, with the same results.
#ifndef SUITES_RAYS_PACKETS_H
#define SUITES_RAYS_PACKETS_H

#include "families.h"

typedef struct ray_request {
    family family;
    double passing_gap; // Above 0: see draw_passing_rays.
    const shape_info *info;
    rng rng;
    double reach; // How far from the centre a ray may start.
} ray_request;

typedef void shooter(ray_request *, rg_ray rays[WIDTH], double gaps[WIDTH]);
shooter shoot_baseline, shoot_avx2, shoot_avx512dq;

#endif
