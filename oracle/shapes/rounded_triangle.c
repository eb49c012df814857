// The points within the radius of a triangle, in the triangle's frame.
#include "oracle/geometry.h"

static const geometry *const CORE = &TYPED(triangle_geometry);

static void prepare(body *b, const rg_definition *given) {
    CORE->prepare(b, &(rg_definition){.triangle = {given->rounded_triangle.a, given->rounded_triangle.b,
                                                   given->rounded_triangle.c}});
    b->radius = exact(given->rounded_triangle.radius);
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

static vec steepest(const body *b, const vec *point) {
    return CORE->steepest(b, point);
}

// From the nearest point of the rim, in the triangle's plane.
static num rim_distance(const body *b, const vec *point) {
    const vec corners[] = {exact3((rg_vec3){0}), {b->length, exact(0), exact(0)}, b->corner};
    num nearest = radial(*point);
    for (int i = 0; i < 3; i++) {
        nearest = least(nearest, radial(from_edge(with_z(minus(*point, corners[i]), exact(0)),
                                                  minus(corners[(i + 1) % 3], corners[i]))));
    }
    return nearest;
}

// The two flat faces, and then all that is curved.
static face face_at(const body *b, const vec *point, int index) {
    vec level = with_z(*point, exact(0));
    num beside = CORE->value(b, &level);
    if (index < 2) {
        int side = index == 0 ? 1 : -1;
        return (face){hypotenuse(beside, sub(signed_by(side, point->z), b->radius)),
                      with_z(exact3((rg_vec3){0}), exact(side)), FLAT};
    }
    vec outward = steepest(b, point);
    num distance = is_positive(beside)
                       ? absolute(value(b, point))
                       : hypotenuse(rim_distance(b, point), sub(absolute(point->z), b->radius));
    return (face){distance, direction_of(outward, norm(outward)), ROUND, b->radius};
}

static num outline_depth(const body *b, const line *ray, num tolerance) {
    return grown_outline_depth(CORE->outline_depth(b, ray, tolerance), b->radius);
}

static num nearest(const body *b, const line *ray) {
    return nearest_to_point(ray, (vec){halved(b->length), halved(b->corner.y), exact(0)});
}

const geometry TYPED(rounded_triangle_geometry) = {.bends_unevenly = true,
                                                   .prepare = prepare,
                                                   .value = value,
                                                   .far_side = far_side,
                                                   .support = support,
                                                   .face_count = 3,
                                                   .face = face_at,
                                                   .steepest = steepest,
                                                   .nearest = nearest,
                                                   .outline_depth = outline_depth};
