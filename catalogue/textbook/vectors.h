#ifndef CATALOGUE_TEXTBOOK_VECTORS_H
#define CATALOGUE_TEXTBOOK_VECTORS_H

#include <math.h>
#include <raygauge/ray.h>

// Not fminf and fmaxf, which are library calls on x86-64 and would slow the baseline.
static inline float smaller(float a, float b) {
    return a < b ? a : b;
}
static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline rg_vec3 minus(rg_vec3 a, rg_vec3 b) {
    return (rg_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline rg_vec3 along(rg_vec3 p, rg_vec3 d, float t) {
    return (rg_vec3){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}
static inline float dot(rg_vec3 a, rg_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float length(rg_vec3 v) {
    return sqrtf(dot(v, v));
}
static inline rg_vec3 cross(rg_vec3 a, rg_vec3 b) {
    return (rg_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// From how far a point is under a box's lower corner and over its upper one.
static inline float signed_box_distance(rg_vec3 under, rg_vec3 over) {
    rg_vec3 q = {larger(under.x, over.x), larger(under.y, over.y), larger(under.z, over.z)};
    return length((rg_vec3){larger(q.x, 0), larger(q.y, 0), larger(q.z, 0)}) +
           smaller(larger(q.x, larger(q.y, q.z)), 0);
}

// Narrows the range from *near to *far to one axis's slab.
static inline void clip_to_slab(float low, float high, float origin, float direction, float *near,
                                float *far) {
    float inverse = 1 / direction;
    float t0 = (low - origin) * inverse;
    float t1 = (high - origin) * inverse;
    *near = larger(smaller(t0, t1), *near);
    *far = smaller(larger(t0, t1), *far);
}

static inline void clip_to_box(rg_vec3 min, rg_vec3 max, const rg_ray *ray, float *near, float *far) {
    clip_to_slab(min.x, max.x, ray->origin.x, ray->direction.x, near, far);
    clip_to_slab(min.y, max.y, ray->origin.y, ray->direction.y, near, far);
    clip_to_slab(min.z, max.z, ray->origin.z, ray->direction.z, near, far);
}

#endif
