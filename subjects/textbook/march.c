// Each shape's value, inlined in the ordinary loop. They borrow the shape's unit axis and a cone's angle,
// which any marcher would work out once.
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

// A point in the half-plane through an axis.
typedef struct meridian {
    float radial, height;
} meridian;

static inline meridian about_axis(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_anchor = minus(p, shape->prepared.anchor);
    float height = dot(from_anchor, shape->prepared.frame[2]);
    return (meridian){length(along(from_anchor, shape->prepared.frame[2], -height)), height};
}

static inline float length_2d(float x, float y) {
    return sqrtf(x * x + y * y);
}

// From how far a point is beyond a rectangle on each axis.
static inline float rectangle_distance(float x, float y) {
    return length_2d(larger(x, 0), larger(y, 0)) + smaller(larger(x, y), 0);
}

static inline float cylinder_value(const rg_shape *shape, rg_vec3 p) {
    meridian q = about_axis(shape, p);
    return rectangle_distance(q.radial - shape->as.cylinder.radius,
                              larger(-q.height, q.height - shape->prepared.length));
}

static inline float capsule_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_a = minus(p, shape->as.capsule.a);
    float height = smaller(larger(dot(from_a, shape->prepared.frame[2]), 0), shape->prepared.length);
    return length(along(from_a, shape->prepared.frame[2], -height)) - shape->as.capsule.radius;
}

static inline float torus_value(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 q = minus(p, shape->as.torus.centre);
    return length_2d(length_2d(q.x, q.y) - shape->as.torus.major, q.z) - shape->as.torus.minor;
}

// Unsigned, and the march asks for no more.
static inline float distance_to_side(rg_slant side, meridian q) {
    float along_side = smaller(larger(q.radial * side.sine + q.height * side.cosine, 0), side.length);
    return length_2d(q.radial - along_side * side.sine, q.height - along_side * side.cosine);
}

static inline float cone_value(const rg_shape *shape, rg_vec3 p) {
    meridian q = about_axis(shape, p);
    return smaller(distance_to_side(shape->prepared.slant, q),
                   length_2d(larger(q.radial - shape->as.cone.radius, 0), q.height - shape->prepared.length));
}

static inline float infinite_cone_value(const rg_shape *shape, rg_vec3 p) {
    return distance_to_side(shape->prepared.slant, about_axis(shape, p));
}

static inline float rounded_box_value(const rg_shape *shape, rg_vec3 p) {
    float radius = shape->as.rounded_box.radius;
    rg_vec3 ones = {1, 1, 1};
    return signed_box_distance(along(minus(shape->as.box.min, p), ones, radius),
                               along(minus(p, shape->as.box.max), ones, radius)) -
           radius;
}

static inline float rounded_cylinder_value(const rg_shape *shape, rg_vec3 p) {
    float rounding = shape->as.rounded_cylinder.rounding;
    meridian q = about_axis(shape, p);
    return rectangle_distance(q.radial - shape->as.cylinder.radius + rounding,
                              larger(-q.height, q.height - shape->prepared.length) + rounding) -
           rounding;
}

#define DEFINE_MARCH(kind, name)                                                                             \
    textbook_march textbook_march_##name(const rg_shape *shape, const rg_ray *ray,                           \
                                         const rg_march_options *options) {                                  \
        return march(name##_value, shape, ray, options);                                                     \
    }
TEXTBOOK_MARCHED(DEFINE_MARCH)
