// The ordinary sphere-tracing loop, with each shape's value inlined. It borrows the shape's bounding box and
// unit axis, which any marcher would work out once.
#include "textbook.h"
#include "vectors.h"

static inline float sphere_value(const rg_shape *shape, rg_vec3 p) {
    return length(minus(p, shape->as.sphere.centre)) - shape->as.sphere.radius;
}

static inline float plane_value(const rg_shape *shape, rg_vec3 p) {
    return dot(minus(p, shape->as.plane.point), shape->prepared.frame[2]);
}

static inline float box_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 under = minus(shape->as.box.min, p);
    rg_vec3 over = minus(p, shape->as.box.max);
    rg_vec3 q = {larger(under.x, over.x), larger(under.y, over.y), larger(under.z, over.z)};
    return length((rg_vec3){larger(q.x, 0), larger(q.y, 0), larger(q.z, 0)}) +
           smaller(larger(q.x, larger(q.y, q.z)), 0);
}

static inline float infinite_cylinder_value(const rg_shape *shape, rg_vec3 p) {
    return length(cross(minus(p, shape->as.infinite_cylinder.point), shape->prepared.frame[2])) -
           shape->as.infinite_cylinder.radius;
}

static inline float cylinder_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_a = minus(p, shape->as.cylinder.a);
    float height = dot(from_a, shape->prepared.frame[2]);
    float x = length(along(from_a, shape->prepared.frame[2], -height)) - shape->as.cylinder.radius;
    float y = larger(-height, height - shape->prepared.length);
    return sqrtf(larger(x, 0) * larger(x, 0) + larger(y, 0) * larger(y, 0)) + smaller(larger(x, y), 0);
}

static inline float capsule_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_a = minus(p, shape->as.capsule.a);
    float height = smaller(larger(dot(from_a, shape->prepared.frame[2]), 0), shape->prepared.length);
    return length(along(from_a, shape->prepared.frame[2], -height)) - shape->as.capsule.radius;
}

static inline float torus_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 q = minus(p, shape->as.torus.centre);
    float ring = sqrtf(q.x * q.x + q.y * q.y) - shape->as.torus.major;
    return sqrtf(ring * ring + q.z * q.z) - shape->as.torus.minor;
}

static inline __attribute__((always_inline)) textbook_march march(float (*value)(const rg_shape *, rg_vec3),
                                                                  const rg_shape *shape, const rg_ray *ray,
                                                                  const rg_march_options *options) {
    const rg_prepared *box = &shape->prepared;
    float tolerance = options->tolerance * (options->scale > 0  ? options->scale
                                            : box->diagonal > 0 ? box->diagonal
                                                                : 1);
    float t = ray->tmin;
    float end = ray->tmax;
    if (box->diagonal > 0) {
        rg_vec3 ones = {1, 1, 1};
        clip_to_box(along(along(box->anchor, box->lower, 1), ones, -tolerance),
                    along(along(box->anchor, box->upper, 1), ones, tolerance), ray, &t, &end);
    }
    if (!(t <= end && t < ray->tmax)) {
        return (textbook_march){INFINITY, RG_MISS, 0};
    }
    for (uint32_t steps = 0;; steps++) {
        float distance = fabsf(value(shape, along(ray->origin, ray->direction, t)));
        if (distance < tolerance) {
            return (textbook_march){t, RG_HIT, steps};
        }
        if (!(t + distance < end)) {
            return (textbook_march){INFINITY, RG_MISS, steps};
        }
        if (steps == options->max_steps) {
            return (textbook_march){t, RG_UNRESOLVED, steps};
        }
        t += distance;
    }
}

#define DEFINE_MARCH(kind, name)                                                                             \
    textbook_march textbook_march_##name(const rg_shape *shape, const rg_ray *ray,                           \
                                         const rg_march_options *options) {                                  \
        return march(name##_value, shape, ray, options);                                                     \
    }
TEXTBOOK_MARCHED(DEFINE_MARCH)
