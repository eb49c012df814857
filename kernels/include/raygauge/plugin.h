// The functions that raygauge looks for in a kernel of yours. Define any of them, in C or C++, and run
//
//     raygauge verify --kernel my.c
//
// Each returns the first crossing of the surface between t_min and t_max, or t_max if there is none. A hit at
// t_min itself may be taken or left, and INFINITY and FLT_MAX mean a miss too. The interval may reach behind
// the origin, and holds nothing if t_min > t_max. A ray with no end has t_max = FLT_MAX.
//
// Any other name that begins with raygauge_ is an error. This header stands alone, and the kernel need not
// link with anything of ours.
#ifndef RAYGAUGE_PLUGIN_H
#define RAYGAUGE_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RAYGAUGE_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RAYGAUGE_EXPORT extern __attribute__((visibility("default")))
#endif

// A batch of any number of rays, one array per component. None is NULL, and none is aligned or padded.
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
//
// The first two may also be defined for the shape under an affine map, as raygauge_transformed_SHAPE_hit and
// raygauge_transformed_SHAPE_full_hit. The matrix is three rows of four, and takes the shape's point p to
// matrix * (p, 1). The ray, t and the normal are in the world.
#define RAYGAUGE_SINGLE_FORMS(name, ...)                                                                     \
    RAYGAUGE_EXPORT float raygauge_##name##_hit(__VA_ARGS__, RAYGAUGE_RAY);                                  \
    RAYGAUGE_EXPORT float raygauge_##name##_full_hit(__VA_ARGS__, RAYGAUGE_RAY, float normal[3],             \
                                                     int *entering);
#define RAYGAUGE_SHAPE(shape, ...)                                                                           \
    RAYGAUGE_SINGLE_FORMS(shape, __VA_ARGS__)                                                                \
    RAYGAUGE_SINGLE_FORMS(transformed_##shape, const float matrix[12], __VA_ARGS__)                          \
    RAYGAUGE_EXPORT void raygauge_##shape##_hit_batch(__VA_ARGS__, const raygauge_rays *rays, float *t);

// The parameters are a scene's fields, in order. Normals and axes may have any length. A capsule's ends may
// coincide, and a triangle may have no area.
RAYGAUGE_SHAPE(sphere, const float centre[3], float radius)
RAYGAUGE_SHAPE(plane, const float point[3], const float normal_of_plane[3])
RAYGAUGE_SHAPE(box, const float min[3], const float max[3])
RAYGAUGE_SHAPE(infinite_cylinder, const float point[3], const float axis[3], float radius)
RAYGAUGE_SHAPE(cylinder, const float a[3], const float b[3], float radius)
RAYGAUGE_SHAPE(capsule, const float a[3], const float b[3], float radius)
RAYGAUGE_SHAPE(triangle, const float a[3], const float b[3], const float c[3])
RAYGAUGE_SHAPE(torus, const float centre[3], float major, float minor)
RAYGAUGE_SHAPE(cone, const float apex[3], const float base[3], float radius)
RAYGAUGE_SHAPE(infinite_cone, const float apex[3], const float axis[3], float degrees)
RAYGAUGE_SHAPE(rounded_box, const float min[3], const float max[3], float radius)
RAYGAUGE_SHAPE(rounded_cylinder, const float a[3], const float b[3], float radius, float rounding)
RAYGAUGE_SHAPE(disc, const float centre[3], const float normal_of_disc[3], float radius)
RAYGAUGE_SHAPE(ellipsoid, const float centre[3], const float radii[3])
RAYGAUGE_SHAPE(quadric, const float coefficients[10])
RAYGAUGE_SHAPE(conic, const float vertex[3], const float axis[3], float curvature, float conic,
               float aperture)
RAYGAUGE_SHAPE(parallelogram, const float corner[3], const float u[3], const float v[3])
RAYGAUGE_SHAPE(oriented_box, const float centre[3], const float u[3], const float v[3], const float w[3])
RAYGAUGE_SHAPE(rounded_triangle, const float a[3], const float b[3], const float c[3], float radius)

// A whole mesh. Build returns whatever your queries need; the arrays last until it is freed. Each vertex has
// three numbers, and each triangle three indices. Define at least one form that returns t. The any-hit forms
// say only whether there is a hit, as 1 or 0.
//
// A hit may be on any triangle, with the outside where (b - a) x (c - a) points, or be that of the solid in
// mesh.h.
RAYGAUGE_EXPORT void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                                          size_t triangle_count);
RAYGAUGE_EXPORT void raygauge_mesh_free(void *mesh);
RAYGAUGE_SHAPE(mesh, void *mesh)
RAYGAUGE_EXPORT int raygauge_mesh_any_hit(void *mesh, RAYGAUGE_RAY);
RAYGAUGE_EXPORT void raygauge_mesh_any_hit_batch(void *mesh, const raygauge_rays *rays, uint8_t *hit);

// These also give the place of a hit, as a + uv[0] (b - a) + uv[1] (c - a), and the index of its triangle.
RAYGAUGE_EXPORT float raygauge_triangle_face_hit(const float a[3], const float b[3], const float c[3],
                                                 RAYGAUGE_RAY, float uv[2]);
RAYGAUGE_EXPORT float raygauge_mesh_face_hit(void *mesh, RAYGAUGE_RAY, uint32_t *triangle, float uv[2]);

// Optional: how your kernel differs from the rule above, as words between spaces or commas. "box:inside-zero"
// applies to one shape. The option --conventions takes the same words.
//   any-direction      directions need not have unit length
//   no-tmin            t_min is ignored: rays begin at 0
//   forward-intervals  it is given only intervals with 0 <= t_min < t_max
//   negative-miss      a negative t, such as -1, means a miss
//   inside-miss        a ray that starts inside a solid misses it
//   inside-zero        a ray that starts inside a solid hits at once, with t = 0 or t_min
//   cull-back-faces    a sheet is hit only from the side that its normal, or (b - a) x (c - a), points to
//   no-degenerate      it is given no shape that has collapsed, and no very short or long normal or axis
//   double             it computes in double precision, which reports mention
// Whether a ray starts inside may be asked at its origin or at t_min.
RAYGAUGE_EXPORT const char raygauge_conventions[];

// Optional: a shape of your own, by a value that is negative inside. verify checks its declared box and
// quality, marches it, and judges the march by sampling. The box is the lower corner and then the upper;
// without one it is unbounded. The quality is "exact" for the distance to the surface, "bound" for at most
// that, or "none".
RAYGAUGE_EXPORT float raygauge_value(const float point[3]);
RAYGAUGE_EXPORT const float raygauge_value_box[6];
RAYGAUGE_EXPORT const char raygauge_value_quality[];

// Optional: how you go on after a hit at t. Move the origin, or raise *t_min, or both. If it is there, verify
// walks rays from hit to hit with it. Without it, --walk sets t_min two ulps past t; or, with
// no-tmin, moves the origin to the hit.
RAYGAUGE_EXPORT void raygauge_restart(float origin[3], const float direction[3], float t, float *t_min);

#endif
