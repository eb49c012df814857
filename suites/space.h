// Double-precision vectors for placing shapes and rays. Nothing is judged with them.
#ifndef SUITES_SPACE_H
#define SUITES_SPACE_H

#include <math.h>
#include <raygauge/ray.h>

typedef struct v3 {
    double x, y, z;
} v3;

static inline v3 v3_from(rg_vec3 v) {
    return (v3){v.x, v.y, v.z};
}
static inline rg_vec3 v3_rounded(v3 v) {
    return (rg_vec3){(float)v.x, (float)v.y, (float)v.z};
}
static inline v3 v3_axis(int i) {
    return (v3){i == 0, i == 1, i == 2};
}
static inline double v3_at(v3 v, int i) {
    return i == 0 ? v.x : i == 1 ? v.y : v.z;
}
static inline v3 v3_sub(v3 a, v3 b) {
    return (v3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline v3 v3_scaled(v3 v, double k) {
    return (v3){v.x * k, v.y * k, v.z * k};
}
static inline v3 v3_each_times(v3 a, v3 b) {
    return (v3){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline v3 v3_along(v3 p, v3 d, double t) {
    return (v3){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}
static inline v3 v3_between(v3 a, v3 b, double share) {
    return v3_along(a, v3_sub(b, a), share);
}
static inline double v3_dot(v3 a, v3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double v3_length(v3 v) {
    return sqrt(v3_dot(v, v));
}
static inline v3 v3_cross(v3 a, v3 b) {
    return (v3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A zero vector becomes +z.
static inline v3 v3_unit(v3 v) {
    double length = v3_length(v);
    return length > 0 ? v3_scaled(v, 1 / length) : v3_axis(2);
}

// Some unit vector perpendicular to the unit vector v.
static inline v3 v3_across(v3 v) {
    return v3_unit(v3_cross(v3_axis(fabs(v.y) < 0.7 ? 1 : 2), v));
}

#endif
