// The sphere, from its centre.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->sphere.centre);
    b->radius = exact(given->sphere.radius);
}

static num value(const body *b, const vec *point) {
    return sub(norm(*point), b->radius);
}

static num far_side(const body *b, const vec *origin) {
    return add(norm(*origin), b->radius);
}

static num support(const body *b, const vec *n) {
    return mul(norm(*n), b->radius);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    num from_centre = norm(*point);
    return (face){absolute(sub(from_centre, b->radius)), direction_of(*point, from_centre), ROUND, b->radius};
}

static vec steepest(const body *b, const vec *point) {
    (void)b;
    return *point;
}

static num nearest(const body *b, const line *ray) {
    (void)b;
    return divide(neg(dot(ray->origin, ray->direction)), square(ray->speed));
}

const geometry TYPED(sphere_geometry) = {.prepare = prepare,
                                         .value = value,
                                         .far_side = far_side,
                                         .support = support,
                                         .face_count = 1,
                                         .face = only_face,
                                         .steepest = steepest,
                                         .nearest = nearest,
                                         .nearest_is_exact = true};
