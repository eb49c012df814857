// The infinite cylinder about the z axis.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->infinite_cylinder.point);
    b->radius = exact(given->infinite_cylinder.radius);
    set_axis(b, exact3(given->infinite_cylinder.axis));
}

static num value(const body *b, const vec *point) {
    return sub(radial(*point), b->radius);
}

static num far_side(const body *b, const vec *origin) {
    return add(norm(*origin), b->radius);
}

static num support(const body *b, const vec *n) {
    return mul(radial(*n), b->radius);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    return tube_face(point, b->radius, exact(0));
}

static vec steepest(const body *b, const vec *point) {
    (void)b;
    return with_z(*point, exact(0));
}

// Every term of axis x d is zero only if both lie along the same coordinate axis.
static bool is_plainly_parallel(const rg_definition *given, rg_vec3 d) {
    rg_vec3 axis = given->infinite_cylinder.axis;
    return (axis.x != 0 || d.x != 0) + (axis.y != 0 || d.y != 0) + (axis.z != 0 || d.z != 0) == 1;
}

const geometry TYPED(infinite_cylinder_geometry) = {.unbounded = true,
                                                    .prepare = prepare,
                                                    .value = value,
                                                    .far_side = far_side,
                                                    .support = support,
                                                    .face_count = 1,
                                                    .face = only_face,
                                                    .steepest = steepest,
                                                    .nearest = nearest_to_axis,
                                                    .is_plainly_parallel = is_plainly_parallel};
