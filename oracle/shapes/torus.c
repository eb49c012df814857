// The torus about the z axis. Its core is the circle whose radius is the body's length.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->torus.centre);
    b->length = exact(given->torus.major);
    b->radius = exact(given->torus.minor);
}

static num core_distance2(const body *b, const vec *point) {
    return add(square(sub(radial(*point), b->length)), square(point->z));
}

static num value(const body *b, const vec *point) {
    return sub(root(core_distance2(b, point)), b->radius);
}

static num far_side(const body *b, const vec *origin) {
    return add(hypotenuse(add(radial(*origin), b->length), origin->z), b->radius);
}

static num support(const body *b, const vec *n) {
    return add(mul(radial(*n), b->length), mul(norm(*n), b->radius));
}

static vec core_point_near(const body *b, const vec *point) {
    return times(level_direction(point), b->length);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    vec outward = minus(*point, core_point_near(b, point));
    // Close to the axis, the surface bends more sharply about that than about the core.
    num from_axis = radial(*point);
    num radius = divide(mul(b->radius, from_axis), most(from_axis, absolute(sub(from_axis, b->length))));
    return (face){absolute(value(b, point)), direction_of(outward, norm(outward)), ROUND, radius};
}

static num segment_floor(const body *b, const vec *from, const vec *to, int side) {
    if (side < 0) {
        // The core is no farther than any one of its points, and the distance to a point peaks at an end.
        vec sum = plus(*from, *to);
        vec core = core_point_near(b, &sum);
        return sub(b->radius, root(most(norm2(minus(*from, core)), norm2(minus(*to, core)))));
    }
    // A squared distance to any set sags below its chord by no more than s (1 - s) times the squared length.
    num near2 = core_distance2(b, from);
    num far2 = core_distance2(b, to);
    num length2 = norm2(minus(*to, *from));
    num sag = scaled(length2, 0.25);
    if (is_positive(length2)) {
        sag = least(
            sag, divide(square(positive_part(sub(length2, absolute(sub(far2, near2))))), scaled(length2, 4)));
    }
    return sub(root(sub(least(near2, far2), sag)), b->radius);
}

const geometry TYPED(torus_geometry) = {.prepare = prepare,
                                        .value = value,
                                        .far_side = far_side,
                                        .support = support,
                                        .face_count = 1,
                                        .face = only_face,
                                        .segment_floor = segment_floor};
