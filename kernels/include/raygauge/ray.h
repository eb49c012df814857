// Rays, answers and the range of magnitudes that the kernels support.
#ifndef RAYGAUGE_RAY_H
#define RAYGAUGE_RAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RG_API extern "C" __attribute__((visibility("default")))
#else
#define RG_API __attribute__((visibility("default")))
#endif

// Radii, shape sizes and direction lengths lie between these two. Points lie within RG_MAX_LENGTH of (0, 0,
// 0).
#define RG_MIN_LENGTH (1.0F / 1125899906842624.0F) // 2^-50, about 8.9e-16
#define RG_MAX_LENGTH 1152921504606846976.0F       // 2^60, about 1.2e18

typedef struct rg_vec3 {
    float x, y, z;
} rg_vec3;

// The points origin + t direction for tmin < t < tmax. The direction need not have unit length.
typedef struct rg_ray {
    rg_vec3 origin, direction;
    float tmin, tmax;
} rg_ray;

typedef enum rg_status {
    RG_MISS,
    RG_HIT,
    RG_UNRESOLVED, // A march ran out of steps.
    RG_INVALID     // NaN, a zero direction, a magnitude out of range or an invalid shape.
} rg_status;

typedef struct rg_hit {
    rg_status status;
    float t;        // The hit, or the point an unresolved march reached. INFINITY on a miss, NaN if invalid.
    rg_vec3 normal; // Outward and of unit length on a hit, otherwise zero.
    uint32_t primitive; // Which primitive of the shape was hit: 0 for a simple shape.
    uint32_t steps;     // Values that a march took after its first, to find its way.
    bool entering; // The ray passes from outside to inside. A triangle's outside faces (b - a) x (c - a),
                   // unless it is part of a mesh that has an inside.
    bool exact;    // A hit that was solved for, not marched to.
    // These are 0 unless the hit was solved for on a triangle or a mesh:
    uint32_t face; // Which face of its mesh was hit, whatever the mesh is part of.
    float u, v;    // The hit is at a + u (b - a) + v (c - a), with the corners in the order given.
} rg_hit;

// A batch of rays, one array per component. The arrays need no alignment or padding.
typedef struct rg_rays {
    size_t count;
    const float *ox, *oy, *oz, *dx, *dy, *dz;
    const float *tmin; // NULL: 0 for every ray.
    const float *tmax; // NULL: INFINITY for every ray.
    int threads;       // Above 1, a large batch is shared among this many OpenMP threads.
} rg_rays;

// Where a batch's answers go, with the meanings of rg_hit. An array that is NULL is left out.
typedef struct rg_hits {
    uint8_t *status; // An rg_status.
    float *t, *nx, *ny, *nz;
    uint8_t *entering;
    uint32_t *steps, *primitive;
    uint8_t *exact;
    uint32_t *face;
    float *u, *v;
} rg_hits;

// The whole ray ahead of the origin.
RG_API rg_ray rg_make_ray(rg_vec3 origin, rg_vec3 direction);

// The open segment between two points: t runs from 0 to 1.
RG_API rg_ray rg_make_segment(rg_vec3 from, rg_vec3 to);

#endif
