// The capsule about the z axis, with its end centres at z = 0 and at its length.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->capsule.a);
    b->radius = exact(given->capsule.radius);
    set_axis(b, minus(exact3(given->capsule.b), b->anchor));
}

static vec from_core(const body *b, const vec *point) {
    return with_z(*point, add(least(point->z, exact(0)), positive_part(sub(point->z, b->length))));
}

static num value(const body *b, const vec *point) {
    return sub(norm(from_core(b, point)), b->radius);
}

static num far_side(const body *b, const vec *origin) {
    return add(norm(with_z(*origin, add(beyond_ends(origin->z, b->length), b->length))), b->radius);
}

static num support(const body *b, const vec *n) {
    return add(mul(norm(*n), b->radius), mul(positive_part(n->z), b->length));
}

static face face_at(const body *b, const vec *point, int index) {
    if (index == 0) {
        return tube_face(point, b->radius, beyond_ends(point->z, b->length));
    }
    num beyond = index == 1 ? neg(point->z) : sub(point->z, b->length);
    vec outward = with_z(*point, signed_by(index == 1 ? -1 : 1, positive_part(beyond)));
    num from_centre = norm(outward);
    return (face){hypotenuse(sub(from_centre, b->radius), least(beyond, exact(0))),
                  direction_of(outward, from_centre), ROUND, b->radius};
}

static num nearest(const body *b, const line *ray) {
    num z = clamped(point_at(ray, nearest_to_axis(b, ray)).z, exact(0), b->length);
    return nearest_to_point(ray, (vec){exact(0), exact(0), z});
}

const geometry TYPED(capsule_geometry) = {.prepare = prepare,
                                          .value = value,
                                          .far_side = far_side,
                                          .support = support,
                                          .face_count = 3,
                                          .face = face_at,
                                          .steepest = from_core,
                                          .nearest = nearest};
