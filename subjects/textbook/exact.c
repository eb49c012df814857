#include "textbook.h"
#include "vectors.h"

static inline float if_in_interval(float t, const rg_ray *ray) {
    return t > ray->tmin && t < ray->tmax ? t : INFINITY;
}

static inline float nearer_root(float t0, float t1, const rg_ray *ray) {
    return if_in_interval(t0 > ray->tmin ? t0 : t1, ray);
}

// The roots of t^2 + 2 b t + (|o - c|^2 - r^2), as in Shirley and Marschner, section 4.4.1.
static inline bool sphere_roots(rg_vec3 centre, float radius, const rg_ray *ray, float *t0, float *t1) {
    rg_vec3 from_centre = minus(ray->origin, centre);
    float b = dot(from_centre, ray->direction);
    float discriminant = b * b - (dot(from_centre, from_centre) - radius * radius);
    if (discriminant <= 0) {
        return false;
    }
    float root = sqrtf(discriminant);
    *t0 = -b - root;
    *t1 = -b + root;
    return true;
}

float textbook_sphere(const rg_definition *shape, const rg_ray *ray) {
    float t0 = 0;
    float t1 = 0;
    return sphere_roots(shape->sphere.centre, shape->sphere.radius, ray, &t0, &t1) ? nearer_root(t0, t1, ray)
                                                                                   : INFINITY;
}

float textbook_plane(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 normal = shape->plane.normal;
    return if_in_interval(dot(minus(shape->plane.point, ray->origin), normal) / dot(ray->direction, normal),
                          ray);
}

float textbook_box(const rg_definition *shape, const rg_ray *ray) {
    float near = -INFINITY;
    float far = INFINITY;
    clip_to_box(shape->box.min, shape->box.max, ray, &near, &far);
    return near <= far ? nearer_root(near, far, ray) : INFINITY;
}

// The quadratic for the squared distance from an axis, and the position along it: 0 at its point, 1 one axis
// on.
typedef struct tube {
    float t0, t1;
    float start, rate;
} tube;

static inline bool tube_roots(rg_vec3 point, rg_vec3 axis, float radius, const rg_ray *ray, tube *found) {
    rg_vec3 from_point = minus(ray->origin, point);
    float inverse = 1 / dot(axis, axis);
    found->start = dot(from_point, axis) * inverse;
    found->rate = dot(ray->direction, axis) * inverse;
    rg_vec3 o = along(from_point, axis, -found->start);
    rg_vec3 d = along(ray->direction, axis, -found->rate);
    float a = dot(d, d);
    float b = dot(o, d);
    float c = dot(o, o) - radius * radius;
    if (a == 0) {
        found->t0 = -INFINITY;
        found->t1 = INFINITY;
        return c < 0;
    }
    float discriminant = b * b - a * c;
    if (discriminant <= 0) {
        return false;
    }
    float root = sqrtf(discriminant);
    found->t0 = (-b - root) / a;
    found->t1 = (-b + root) / a;
    return true;
}

float textbook_infinite_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube side;
    bool meets = tube_roots(shape->infinite_cylinder.point, shape->infinite_cylinder.axis,
                            shape->infinite_cylinder.radius, ray, &side);
    return meets ? nearer_root(side.t0, side.t1, ray) : INFINITY;
}

float textbook_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube side;
    if (!tube_roots(shape->cylinder.a, minus(shape->cylinder.b, shape->cylinder.a), shape->cylinder.radius,
                    ray, &side)) {
        return INFINITY;
    }
    clip_to_slab(0, 1, side.start, side.rate, &side.t0, &side.t1);
    return side.t0 <= side.t1 ? nearer_root(side.t0, side.t1, ray) : INFINITY;
}

// A root of the side that lies beyond an end gives way to the ball at that end.
static inline bool capsule_root(const rg_definition *shape, const rg_ray *ray, const tube *side, int which,
                                float *t) {
    float roots[2] = {side->t0, side->t1};
    float position = side->start + roots[which] * side->rate;
    bool found =
        (position > 0 && position < 1) || sphere_roots(position <= 0 ? shape->capsule.a : shape->capsule.b,
                                                       shape->capsule.radius, ray, &roots[0], &roots[1]);
    *t = roots[which];
    return found;
}

float textbook_capsule(const rg_definition *shape, const rg_ray *ray) {
    tube side;
    float t = 0;
    if (!tube_roots(shape->capsule.a, minus(shape->capsule.b, shape->capsule.a), shape->capsule.radius, ray,
                    &side) ||
        !capsule_root(shape, ray, &side, 0, &t)) {
        return INFINITY;
    }
    return t > ray->tmin || capsule_root(shape, ray, &side, 1, &t) ? if_in_interval(t, ray) : INFINITY;
}

// Moller and Trumbore.
float textbook_triangle(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 edge1 = minus(shape->triangle.b, shape->triangle.a);
    rg_vec3 edge2 = minus(shape->triangle.c, shape->triangle.a);
    rg_vec3 p = cross(ray->direction, edge2);
    float determinant = dot(edge1, p);
    if (determinant == 0) {
        return INFINITY;
    }
    float inverse = 1 / determinant;
    rg_vec3 from_a = minus(ray->origin, shape->triangle.a);
    float u = dot(from_a, p) * inverse;
    if (u < 0 || u > 1) {
        return INFINITY;
    }
    rg_vec3 q = cross(from_a, edge1);
    float v = dot(ray->direction, q) * inverse;
    return v < 0 || u + v > 1 ? INFINITY : if_in_interval(dot(edge2, q) * inverse, ray);
}
