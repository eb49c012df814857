#include "quartic.h"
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

static inline bool cylinder_roots(const rg_definition *shape, const rg_ray *ray, tube *found) {
    if (!tube_roots(shape->cylinder.a, minus(shape->cylinder.b, shape->cylinder.a), shape->cylinder.radius,
                    ray, found)) {
        return false;
    }
    clip_to_slab(0, 1, found->start, found->rate, &found->t0, &found->t1);
    return found->t0 <= found->t1;
}

float textbook_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube inside;
    return cylinder_roots(shape, ray, &inside) ? nearer_root(inside.t0, inside.t1, ray) : INFINITY;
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

static inline float nearer_hit(float t, float nearest, const rg_ray *ray) {
    return smaller(if_in_interval(t, ray), nearest);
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

float textbook_torus(const rg_definition *shape, const rg_ray *ray) {
    float roots[4];
    float major = shape->torus.major;
    float minor = shape->torus.minor;
    int count = torus_roots(shape->torus.centre, (rg_vec3){0, 0, 1}, major, minor, ray, roots);
    float nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        rg_vec3 p = along(minus(ray->origin, shape->torus.centre), ray->direction, roots[i]);
        bool on_inner_sheet = minor > major && dot(p, p) < minor * minor - major * major;
        nearest = on_inner_sheet ? nearest : nearer_hit(roots[i], nearest, ray);
    }
    return nearest;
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

static inline float disc_hit(rg_vec3 centre, rg_vec3 normal, float radius, const rg_ray *ray) {
    rg_vec3 o = minus(ray->origin, centre);
    float t = -dot(o, normal) / dot(ray->direction, normal);
    rg_vec3 p = along(o, ray->direction, t);
    return dot(p, p) <= radius * radius ? if_in_interval(t, ray) : INFINITY;
}

float textbook_cone(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 axis = minus(shape->cone.base, shape->cone.apex);
    float length2 = dot(axis, axis);
    float radius = shape->cone.radius;
    return smaller(
        cone_side(shape->cone.apex, axis, length2 * length2 / (length2 + radius * radius), length2, ray),
        disc_hit(shape->cone.base, axis, radius, ray));
}

float textbook_infinite_cone(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 axis = shape->infinite_cone.axis;
    float cosine = cosf(shape->infinite_cone.degrees * (float)(M_PI / 180));
    return cone_side(shape->infinite_cone.apex, axis, cosine * cosine * dot(axis, axis), INFINITY, ray);
}

// The usual test of a moving ball against a box. Where the line enters the sharp box, at `near`, tells a face
// from an edge, which is a capsule, and from a corner, which is three.
static inline float rounded_box_entry(const rg_definition *shape, const rg_ray *ray, float near) {
    const float *min = shape->numbers;
    const float *max = shape->numbers + 3;
    float radius = shape->rounded_box.radius;
    rg_vec3 point = along(ray->origin, ray->direction, near);
    const float p[] = {point.x, point.y, point.z};
    float corner[3];
    float opposite[3];
    bool beyond[3];
    for (int axis = 0; axis < 3; axis++) {
        bool upper = p[axis] > max[axis] - radius;
        beyond[axis] = upper || p[axis] < min[axis] + radius;
        corner[axis] = upper ? max[axis] - radius : min[axis] + radius;
        opposite[axis] = upper ? min[axis] + radius : max[axis] - radius;
    }
    if (beyond[0] + beyond[1] + beyond[2] <= 1) {
        return near;
    }
    rg_ray line = {ray->origin, ray->direction, -INFINITY, INFINITY};
    float nearest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (beyond[(axis + 1) % 3] && beyond[(axis + 2) % 3]) {
            rg_definition edge = {{corner[0], corner[1], corner[2], corner[0], corner[1], corner[2], radius}};
            edge.numbers[3 + axis] = opposite[axis];
            nearest = smaller(textbook_capsule(&edge, &line), nearest);
        }
    }
    return nearest;
}

float textbook_rounded_box(const rg_definition *shape, const rg_ray *ray) {
    float near = -INFINITY;
    float far = INFINITY;
    clip_to_box(shape->rounded_box.min, shape->rounded_box.max, ray, &near, &far);
    float t = near <= far ? rounded_box_entry(shape, ray, near) : INFINITY;
    if (t <= ray->tmin) {
        rg_ray backward = {.origin = ray->origin, .direction = minus((rg_vec3){0}, ray->direction)};
        t = -rounded_box_entry(shape, &backward, -far);
    }
    return if_in_interval(t, ray);
}

// The root of the rim's torus at the end of the sharp cylinder where the line enters (which = 0) or leaves
// it.
static inline float rounded_cylinder_root(const rg_definition *shape, const rg_ray *ray, const tube *sharp,
                                          int which) {
    float rounding = shape->rounded_cylinder.rounding;
    float major = shape->rounded_cylinder.radius - rounding;
    rg_vec3 axis = minus(shape->rounded_cylinder.b, shape->rounded_cylinder.a);
    float per_length = 1 / length(axis);
    float t = which == 0 ? sharp->t0 : sharp->t1;
    float position = sharp->start + t * sharp->rate;
    float inset = rounding * per_length;
    rg_vec3 across =
        along(along(minus(ray->origin, shape->rounded_cylinder.a), ray->direction, t), axis, -position);
    if ((position >= inset && position <= 1 - inset) || dot(across, across) <= major * major) {
        return t;
    }
    float roots[4];
    rg_vec3 centre = along(shape->rounded_cylinder.a, axis, position < inset ? inset : 1 - inset);
    int count = torus_roots(centre, along((rg_vec3){0}, axis, per_length), major, rounding, ray, roots);
    t = which == 0 ? INFINITY : -INFINITY;
    for (int i = 0; i < count; i++) {
        t = which == 0 ? smaller(roots[i], t) : larger(roots[i], t);
    }
    return t;
}

float textbook_rounded_cylinder(const rg_definition *shape, const rg_ray *ray) {
    tube sharp;
    if (!cylinder_roots(shape, ray, &sharp)) {
        return INFINITY;
    }
    float t = rounded_cylinder_root(shape, ray, &sharp, 0);
    return if_in_interval(t > ray->tmin ? t : rounded_cylinder_root(shape, ray, &sharp, 1), ray);
}
