// Grids of rays from one point: a pinhole camera, or a sweep in azimuth and elevation as a LiDAR makes.
#ifndef RAYGAUGE_VIEW_H
#define RAYGAUGE_VIEW_H

#include <raygauge/ray.h>

enum { RG_MAX_VIEW_SIDE = 16384 };

// Ray number y * width + x is that of column x, from the left, and row y, from the top. Angles are in
// radians.
typedef struct rg_view {
    rg_vec3 eye;
    rg_vec3 right, up, forward; // Orthonormal: see rg_aim_view.
    uint32_t width, height;
    bool is_sweep;
    float across,
        down; // The angles that it spans: under pi for a pinhole, and up to 2 pi and pi for a sweep.
    const float *elevations; // For a sweep with uneven rows: one for each, rising or falling. Otherwise NULL.
} rg_view;

// Sets the eye and the axes. A sweep turns about `up` itself; a pinhole looks straight at the target.
RG_API void rg_aim_view(rg_view *view, rg_vec3 eye, rg_vec3 target, rg_vec3 up);

// NULL, or what is wrong.
RG_API const char *rg_view_problem(const rg_view *view);

// The view from the eye's image in a plane mirror. From where it meets the plane, each ray is the reflection
// of the same pixel's.
RG_API rg_view rg_mirror_view(const rg_view *view, rg_vec3 point, rg_vec3 normal);

// A pinhole's directions reach 1 along `forward`, so its t is a depth. A sweep's have unit length.
RG_API rg_ray rg_view_ray(const rg_view *view, uint32_t x, uint32_t y);

#endif
