// Double-precision vectors for placing shapes, rays and probes. No error is measured with them.
//
// Rays are drawn eight at a time: a `wide` holds one number for each, and a w3 one vector.
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <math.h>
#include <raygauge/ray.h>

#define SPACE_OP static inline __attribute__((always_inline, unused))

// A function so marked is compiled for each instruction set.
#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

enum { WIDTH = 8 };

typedef double wide __attribute__((vector_size(8 * WIDTH)));
typedef uint64_t wide_bits __attribute__((vector_size(8 * WIDTH)));

SPACE_OP wide spread(double x) {
    return x - (wide){0};
}
SPACE_OP wide wide_abs(wide x) {
    return (wide)((wide_bits)x & INT64_MAX);
}
SPACE_OP wide wide_sign(wide x) {
    return (wide)(((wide_bits)x & ~(uint64_t)INT64_MAX) | (wide_bits)spread(1));
}

SPACE_OP wide wide_sqrt(wide x) {
    return (wide){sqrt(x[0]), sqrt(x[1]), sqrt(x[2]), sqrt(x[3]),
                  sqrt(x[4]), sqrt(x[5]), sqrt(x[6]), sqrt(x[7])};
}

// In `unit`, a nudge too small to show in binary32 turns a zero vector into +z.
#define DEFINE_VECTORS(v, number, root)                                                                      \
    typedef struct v {                                                                                       \
        number x, y, z;                                                                                      \
    } v;                                                                                                     \
    SPACE_OP number v##_at(v a, int i) {                                                                     \
        return i == 0 ? a.x : i == 1 ? a.y : a.z;                                                            \
    }                                                                                                        \
    SPACE_OP v v##_add(v a, v b) {                                                                           \
        return (v){a.x + b.x, a.y + b.y, a.z + b.z};                                                         \
    }                                                                                                        \
    SPACE_OP v v##_sub(v a, v b) {                                                                           \
        return (v){a.x - b.x, a.y - b.y, a.z - b.z};                                                         \
    }                                                                                                        \
    SPACE_OP v v##_scaled(v a, number k) {                                                                   \
        return (v){a.x * k, a.y * k, a.z * k};                                                               \
    }                                                                                                        \
    SPACE_OP v v##_each_times(v a, v b) {                                                                    \
        return (v){a.x * b.x, a.y * b.y, a.z * b.z};                                                         \
    }                                                                                                        \
    SPACE_OP v v##_along(v p, v d, number t) {                                                               \
        return v##_add(p, v##_scaled(d, t));                                                                 \
    }                                                                                                        \
    SPACE_OP v v##_between(v a, v b, number share) {                                                         \
        return v##_along(a, v##_sub(b, a), share);                                                           \
    }                                                                                                        \
    SPACE_OP number v##_dot(v a, v b) {                                                                      \
        return a.x * b.x + a.y * b.y + a.z * b.z;                                                            \
    }                                                                                                        \
    SPACE_OP number v##_length(v a) {                                                                        \
        return root(v##_dot(a, a));                                                                          \
    }                                                                                                        \
    SPACE_OP v v##_cross(v a, v b) {                                                                         \
        return (v){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};                     \
    }                                                                                                        \
    SPACE_OP v v##_unit(v a) {                                                                               \
        a.z += 1e-120;                                                                                       \
        return v##_scaled(a, 1 / v##_length(a));                                                             \
    }

DEFINE_VECTORS(v3, double, sqrt)
DEFINE_VECTORS(w3, wide, wide_sqrt)

SPACE_OP v3 v3_from(rg_vec3 v) {
    return (v3){v.x, v.y, v.z};
}
SPACE_OP rg_vec3 v3_rounded(v3 v) {
    return (rg_vec3){(float)v.x, (float)v.y, (float)v.z};
}
SPACE_OP v3 v3_axis(int i) {
    return (v3){i == 0, i == 1, i == 2};
}
SPACE_OP w3 w3_from(v3 v) {
    return (w3){spread(v.x), spread(v.y), spread(v.z)};
}
SPACE_OP w3 w3_axis(int i) {
    return w3_from(v3_axis(i));
}
SPACE_OP v3 w3_lane(w3 v, int lane) {
    return (v3){v.x[lane], v.y[lane], v.z[lane]};
}

SPACE_OP void set_lane(w3 *v, int lane, v3 to) {
    v->x[lane] = to.x;
    v->y[lane] = to.y;
    v->z[lane] = to.z;
}

// Some unit vector perpendicular to the unit vector v.
SPACE_OP v3 v3_across(v3 v) {
    return v3_unit(v3_cross(v3_axis(fabs(v.y) < 0.7 ? 1 : 2), v));
}

#endif
