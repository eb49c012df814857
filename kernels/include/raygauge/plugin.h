// The functions that raygauge looks for in a kernel of yours. Define any of them, in C or C++, and run
//
//     raygauge verify --kernel my.c
//
// Each returns the first crossing of the surface with t_min < t < t_max, or t_max if there is none. A ray
// with no end has t_max = FLT_MAX. This header stands alone, and the kernel need not link with anything of
// ours.
#ifndef RAYGAUGE_PLUGIN_H
#define RAYGAUGE_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RAYGAUGE_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RAYGAUGE_EXPORT extern __attribute__((visibility("default")))
#endif

// A batch of rays, one array per component. None is NULL.
typedef struct raygauge_rays {
    size_t count;
    const float *ox, *oy, *oz, *dx, *dy, *dz, *t_min, *t_max;
    int coherent; // Only a hint: each sixteen rays start together and run side by side.
} raygauge_rays;

#define RAYGAUGE_RAY const float origin[3], const float direction[3], float t_min, float t_max

// For each shape there are three forms. All that you define are judged.
//   raygauge_SHAPE_hit        returns t
//   raygauge_SHAPE_full_hit   also gives a hit's unit outward normal, and whether the ray enters there
//   raygauge_SHAPE_hit_batch  stores each ray's t
#define RAYGAUGE_SHAPE(shape, ...)                                                                           \
    RAYGAUGE_EXPORT float raygauge_##shape##_hit(__VA_ARGS__, RAYGAUGE_RAY);                                 \
    RAYGAUGE_EXPORT float raygauge_##shape##_full_hit(__VA_ARGS__, RAYGAUGE_RAY, float normal[3],            \
                                                      int *entering);                                        \
    RAYGAUGE_EXPORT void raygauge_##shape##_hit_batch(__VA_ARGS__, const raygauge_rays *rays, float *t);

// A plane's normal and an infinite cylinder's axis may have any length.
RAYGAUGE_SHAPE(sphere, const float centre[3], float radius)
RAYGAUGE_SHAPE(plane, const float point[3], const float normal_of_plane[3])
RAYGAUGE_SHAPE(box, const float min[3], const float max[3])
RAYGAUGE_SHAPE(infinite_cylinder, const float point[3], const float axis[3], float radius)
RAYGAUGE_SHAPE(cylinder, const float a[3], const float b[3], float radius)
RAYGAUGE_SHAPE(capsule, const float a[3], const float b[3], float radius)
RAYGAUGE_SHAPE(triangle, const float a[3], const float b[3], const float c[3])

// A whole mesh. Build returns whatever your queries need; the arrays last until it is freed. Each vertex has
// three numbers, and each triangle three indices. Define at least one form that returns t. The any-hit forms
// say only whether there is a hit, as 1 or 0.
RAYGAUGE_EXPORT void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                                          size_t triangle_count);
RAYGAUGE_EXPORT void raygauge_mesh_free(void *mesh);
RAYGAUGE_SHAPE(mesh, void *mesh)
RAYGAUGE_EXPORT int raygauge_mesh_any_hit(void *mesh, RAYGAUGE_RAY);
RAYGAUGE_EXPORT void raygauge_mesh_any_hit_batch(void *mesh, const raygauge_rays *rays, uint8_t *hit);

// Optional: how your kernel differs from the rule above, as words between spaces or commas. "box:inside-zero"
// applies to one shape. The option --conventions takes the same words.
//   any-direction    directions need not have unit length
//   no-tmin          t_min is ignored: rays begin at 0
//   inside-miss      a ray that starts inside a solid misses it
//   inside-zero      a ray that starts inside a solid hits at once, with t = 0 or t_min
//   cull-back-faces  a triangle is hit only from the side that (b - a) x (c - a) points to
//   double           it computes in double precision, which reports mention
RAYGAUGE_EXPORT const char raygauge_conventions[];

// Optional: a shape of your own, by a value that is negative inside. verify checks its declared quality,
// marches it, and judges the march by sampling. The box is the lower corner and then the upper; without one
// it is unbounded. The quality is "exact" for the distance to the surface, "bound" for at most that, or
// "none".
RAYGAUGE_EXPORT float raygauge_value(const float point[3]);
RAYGAUGE_EXPORT const float raygauge_value_box[6];
RAYGAUGE_EXPORT const char raygauge_value_quality[];

// Optional, for verify --walk: how you go on after a hit at t. Move the origin, or raise *t_min, or both.
// Without it, t_min becomes t; or, with no-tmin, the origin moves to the hit.
RAYGAUGE_EXPORT void raygauge_restart(float origin[3], const float direction[3], float t, float *t_min);

#endif
