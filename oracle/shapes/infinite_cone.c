// The cone that opens from the origin along +z. The corner holds its side's sine and cosine.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->infinite_cone.apex);
    set_axis(b, exact3(given->infinite_cone.axis));
    b->corner = (vec){sine_of_degrees(given->infinite_cone.degrees, 0),
                      sine_of_degrees(given->infinite_cone.degrees, 1), exact(0)};
}

static num along_side(const body *b, const vec *point) {
    return add(mul(radial(*point), b->corner.x), mul(point->z, b->corner.y));
}

static num value(const body *b, const vec *point) {
    num off_side = sub(mul(radial(*point), b->corner.y), mul(point->z, b->corner.x));
    // Behind the apex, off_side is positive.
    return add(hypotenuse(positive_part(off_side), least(along_side(b, point), exact(0))),
               least(off_side, exact(0)));
}

static num far_side(const body *b, const vec *origin) {
    (void)b;
    return norm(*origin);
}

static num support(const body *b, const vec *n) {
    (void)b;
    (void)n;
    return exact(0);
}

// Both directions lie in the cone of supporting normals, to within their intervals.
static vec steepest(const body *b, const vec *point) {
    return is_negative(along_side(b, point))
               ? *point
               : with_z(times(level_direction(point), b->corner.y), neg(b->corner.x));
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    return cone_face(b, point, absolute(value(b, point)));
}

const geometry TYPED(infinite_cone_geometry) = {.unbounded = true,
                                                .prepare = prepare,
                                                .value = value,
                                                .far_side = far_side,
                                                .support = support,
                                                .face_count = 1,
                                                .face = only_face,
                                                .steepest = steepest,
                                                .nearest = nearest_to_axis,
                                                .needs_whole_normal = true};
