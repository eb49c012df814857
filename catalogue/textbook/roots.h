// The formulas that more than one shape's textbook form is made of.
#ifndef CATALOGUE_TEXTBOOK_ROOTS_H
#define CATALOGUE_TEXTBOOK_ROOTS_H

#include "quartic.h"
#include "textbook.h"
#include "vectors.h"

static inline float if_in_interval(float t, const rg_ray *ray) {
    return t > ray->tmin && t < ray->tmax ? t : INFINITY;
}

static inline float nearer_root(float t0, float t1, const rg_ray *ray) {
    return if_in_interval(t0 > ray->tmin ? t0 : t1, ray);
}

static inline float nearer_hit(float t, float nearest, const rg_ray *ray) {
    return smaller(if_in_interval(t, ray), nearest);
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

static inline bool cylinder_roots(const rg_definition *shape, const rg_ray *ray, tube *found) {
    if (!tube_roots(shape->cylinder.a, minus(shape->cylinder.b, shape->cylinder.a), shape->cylinder.radius,
                    ray, found)) {
        return false;
    }
    clip_to_slab(0, 1, found->start, found->rate, &found->t0, &found->t1);
    return found->t0 <= found->t1;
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

static inline float capsule_hit(const rg_definition *shape, const rg_ray *ray) {
    tube side;
    float t = 0;
    if (!tube_roots(shape->capsule.a, minus(shape->capsule.b, shape->capsule.a), shape->capsule.radius, ray,
                    &side) ||
        !capsule_root(shape, ray, &side, 0, &t)) {
        return INFINITY;
    }
    return t > ray->tmin || capsule_root(shape, ray, &side, 1, &t) ? if_in_interval(t, ray) : INFINITY;
}

// Of (|p|^2 + R^2 - r^2)^2 = 4 R^2 (|p|^2 - z^2), with p from the centre and z along the unit axis. To keep
// the coefficients small, the ray starts again where it meets the bounding sphere.
static inline int torus_roots(rg_vec3 centre, rg_vec3 axis, float major, float minor, const rg_ray *ray,
                              float roots[4]) {
    float start = 0;
    float unused = 0;
    if (!sphere_roots(centre, major + minor, ray, &start, &unused)) {
        return 0;
    }
    rg_vec3 o = along(minus(ray->origin, centre), ray->direction, start);
    float oz = dot(o, axis);
    float dz = dot(ray->direction, axis);
    float b = dot(o, ray->direction);
    float k = dot(o, o) + major * major - minor * minor;
    float scale = 4 * major * major;
    int count =
        quartic_roots(4 * b, 4 * b * b + 2 * k - scale * (1 - dz * dz), 4 * b * k - 2 * scale * (b - oz * dz),
                      k * k - scale * (dot(o, o) - oz * oz), roots);
    for (int i = 0; i < count; i++) {
        roots[i] += start;
    }
    return count;
}

// The nearer root of (p . axis)^2 = share |p|^2, with p from the apex, for which p . axis is from 0 to `top`.
static inline float cone_side(rg_vec3 apex, rg_vec3 axis, float share, float top, const rg_ray *ray) {
    rg_vec3 o = minus(ray->origin, apex);
    float start = dot(o, axis);
    float rate = dot(ray->direction, axis);
    float a = rate * rate - share;
    float b = start * rate - share * dot(o, ray->direction);
    float c = start * start - share * dot(o, o);
    float discriminant = b * b - a * c;
    if (discriminant <= 0) {
        return INFINITY;
    }
    float root = sqrtf(discriminant);
    float roots[] = {(-b - root) / a, (-b + root) / a};
    float nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        float height = start + roots[i] * rate;
        nearest = height >= 0 && height <= top ? nearer_hit(roots[i], nearest, ray) : nearest;
    }
    return nearest;
}

// Of a t^2 + b t + c, in either order. A line that has only one gets it twice.
static inline bool solve_quadratic(float a, float b, float c, float roots[2]) {
    float discriminant = b * b - 4 * a * c;
    if (discriminant < 0) {
        return false;
    }
    float root = sqrtf(discriminant);
    roots[0] = a == 0 ? -c / b : (-b - root) / (2 * a);
    roots[1] = a == 0 ? roots[0] : (-b + root) / (2 * a);
    return true;
}

static inline float disc_hit(rg_vec3 centre, rg_vec3 normal, float radius, const rg_ray *ray) {
    rg_vec3 o = minus(ray->origin, centre);
    float t = -dot(o, normal) / dot(ray->direction, normal);
    rg_vec3 p = along(o, ray->direction, t);
    return dot(p, p) <= radius * radius ? if_in_interval(t, ray) : INFINITY;
}

#endif
