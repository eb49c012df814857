// The points within the radius of a box from (0, 0, 0) to the corner.
#include "oracle/geometry.h"

static const geometry *const CORE = &TYPED(box_geometry);

static void prepare(body *b, const rg_definition *given) {
    b->radius = exact(given->rounded_box.radius);
    vec inset = {b->radius, b->radius, b->radius};
    b->anchor = plus(exact3(given->rounded_box.min), inset);
    b->corner = minus(minus(exact3(given->rounded_box.max), inset), b->anchor);
}

static num value(const body *b, const vec *point) {
    return sub(CORE->value(b, point), b->radius);
}

static num far_side(const body *b, const vec *origin) {
    return add(CORE->far_side(b, origin), b->radius);
}

static num support(const body *b, const vec *n) {
    return add(CORE->support(b, n), mul(norm(*n), b->radius));
}

// The six flat faces, and then all that is curved as one.
static face face_at(const body *b, const vec *point, int index) {
    if (index < 6) {
        vec moved = minus(*point, times(CORE->face(b, point, index).normal, b->radius));
        return CORE->face(b, &moved, index);
    }
    num x = beyond_ends(point->x, b->corner.x);
    num y = beyond_ends(point->y, b->corner.y);
    num z = beyond_ends(point->z, b->corner.z);
    num median = most(least(x, y), least(most(x, y), z));
    vec outward = {past_nearer_end(point->x, b->corner.x, b->radius),
                   past_nearer_end(point->y, b->corner.y, b->radius),
                   past_nearer_end(point->z, b->corner.z, b->radius)};
    return (face){hypotenuse(value(b, point), least(median, exact(0))), direction_of(outward, norm(outward)),
                  ROUND, b->radius};
}

static vec steepest(const body *b, const vec *point) {
    return CORE->steepest(b, point);
}

static num nearest(const body *b, const line *ray) {
    return CORE->nearest(b, ray);
}

static num outline_depth(const body *b, const line *ray, num tolerance) {
    return grown_outline_depth(CORE->outline_depth(b, ray, tolerance), b->radius);
}

const geometry TYPED(rounded_box_geometry) = {.prepare = prepare,
                                              .value = value,
                                              .far_side = far_side,
                                              .support = support,
                                              .face_count = 7,
                                              .face = face_at,
                                              .steepest = steepest,
                                              .nearest = nearest,
                                              .outline_depth = outline_depth};
