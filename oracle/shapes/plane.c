// The half-space z <= 0.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->plane.point);
    set_axis(b, exact3(given->plane.normal));
}

static num value(const body *b, const vec *point) {
    (void)b;
    return point->z;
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

static vec steepest(const body *b, const vec *point) {
    (void)b;
    (void)point;
    return coordinate_axis(2);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    return (face){absolute(point->z), steepest(b, point), FLAT};
}

static num nearest(const body *b, const line *ray) {
    (void)b;
    return exact(estimate(ray->direction.z) < 0 ? 0x1p128 : -0x1p128);
}

static bool is_plainly_parallel(const rg_definition *given, rg_vec3 d) {
    rg_vec3 n = given->plane.normal;
    return (n.x == 0 || d.x == 0) && (n.y == 0 || d.y == 0) && (n.z == 0 || d.z == 0);
}

const geometry TYPED(plane_geometry) = {.unbounded = true,
                                        .prepare = prepare,
                                        .value = value,
                                        .far_side = far_side,
                                        .support = support,
                                        .face_count = 1,
                                        .face = only_face,
                                        .steepest = steepest,
                                        .nearest = nearest,
                                        .is_plainly_parallel = is_plainly_parallel};
