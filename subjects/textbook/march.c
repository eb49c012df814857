// Each shape's value, inlined in the ordinary loop. They borrow the shape's unit axis, which any marcher
// would work out once.
#include "march_loop.h"

static inline float sphere_value(const rg_shape *shape, rg_vec3 p) {
    return length(minus(p, shape->as.sphere.centre)) - shape->as.sphere.radius;
}

static inline float plane_value(const rg_shape *shape, rg_vec3 p) {
    return dot(minus(p, shape->as.plane.point), shape->prepared.frame[2]);
}

static inline float box_value(const rg_shape *shape, rg_vec3 p) {
    return signed_box_distance(minus(shape->as.box.min, p), minus(p, shape->as.box.max));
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

#define DEFINE_MARCH(kind, name)                                                                             \
    textbook_march textbook_march_##name(const rg_shape *shape, const rg_ray *ray,                           \
                                         const rg_march_options *options) {                                  \
        return march(name##_value, shape, ray, options);                                                     \
    }
TEXTBOOK_MARCHED(DEFINE_MARCH)
