// The cone with its apex at the origin and its base at z = length. The corner holds its side's sine, cosine
// and length.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->cone.apex);
    b->radius = exact(given->cone.radius);
    set_axis(b, minus(exact3(given->cone.base), b->anchor));
    num side = hypotenuse(b->radius, b->length);
    b->corner = (vec){divide(b->radius, side), divide(b->length, side), side};
}

// In the half-plane through the axis: offsets from the nearest points of the side and of the base, and the
// signed distances to their lines.
typedef struct section {
    num from_axis;
    num side_out, side_up, base_out;
    num off_side, off_base;
} section;

static section section_at(const body *b, const vec *point) {
    num from_axis = radial(*point);
    num along = clamped(add(mul(from_axis, b->corner.x), mul(point->z, b->corner.y)), exact(0), b->corner.z);
    return (section){from_axis,
                     sub(from_axis, mul(along, b->corner.x)),
                     sub(point->z, mul(along, b->corner.y)),
                     positive_part(sub(from_axis, b->radius)),
                     sub(mul(from_axis, b->corner.y), mul(point->z, b->corner.x)),
                     sub(point->z, b->length)};
}

static num value(const body *b, const vec *point) {
    section s = section_at(b, point);
    num inward = most(s.off_side, s.off_base);
    num to_surface = least(hypotenuse(s.side_out, s.side_up), hypotenuse(s.base_out, s.off_base));
    if (is_negative(inward)) {
        return inward;
    }
    return is_positive(inward) ? to_surface : hull(neg(to_surface), to_surface);
}

static num far_side(const body *b, const vec *origin) {
    return most(norm(*origin), hypotenuse(add(radial(*origin), b->radius), sub(origin->z, b->length)));
}

static num support(const body *b, const vec *n) {
    return positive_part(add(mul(radial(*n), b->radius), mul(n->z, b->length)));
}

static vec steepest(const body *b, const vec *point) {
    section s = section_at(b, point);
    vec outward = level_direction(point);
    num along = add(mul(s.from_axis, b->corner.x), mul(point->z, b->corner.y));
    if (is_negative(along)) {
        return *point;
    }
    if (is_positive(sub(along, b->corner.z)) && is_positive(s.base_out)) {
        return with_z(times(outward, s.base_out), s.off_base);
    }
    bool over_base =
        estimate(s.off_base) >
        (estimate(s.off_side) > 0 && is_positive(s.base_out) ? INFINITY : fmin(estimate(s.off_side), 0));
    return over_base ? coordinate_axis(2) : with_z(times(outward, b->corner.y), neg(b->corner.x));
}

static face face_at(const body *b, const vec *point, int index) {
    section s = section_at(b, point);
    return index == 0 ? cone_face(b, point, hypotenuse(s.side_out, s.side_up))
                      : (face){hypotenuse(s.base_out, s.off_base), coordinate_axis(2), FLAT};
}

// That of the base, which is all of the outline where the cone is flat enough to be a thin wall.
static num outline_depth(const body *b, const line *ray, num tolerance) {
    body base = {.radius = b->radius, .length = exact(0)};
    line from_base = {with_z(ray->origin, sub(ray->origin.z, b->length)), ray->direction, ray->speed};
    return TYPED(cylinder_geometry).outline_depth(&base, &from_base, tolerance);
}

const geometry TYPED(cone_geometry) = {.prepare = prepare,
                                       .value = value,
                                       .far_side = far_side,
                                       .support = support,
                                       .face_count = 2,
                                       .face = face_at,
                                       .steepest = steepest,
                                       .nearest = nearest_to_axis,
                                       .outline_depth = outline_depth};
