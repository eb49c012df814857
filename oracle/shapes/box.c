// The box from (0, 0, 0) to the corner.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->box.min);
    b->corner = minus(exact3(given->box.max), b->anchor);
}

static vec gaps(const body *b, const vec *p) {
    return (vec){beyond_ends(p->x, b->corner.x), beyond_ends(p->y, b->corner.y),
                 beyond_ends(p->z, b->corner.z)};
}

static vec from_centre(const body *b, const vec *p) {
    return (vec){sub(p->x, halved(b->corner.x)), sub(p->y, halved(b->corner.y)),
                 sub(p->z, halved(b->corner.z))};
}

static num value(const body *b, const vec *point) {
    vec gap = gaps(b, point);
    return add(norm((vec){positive_part(gap.x), positive_part(gap.y), positive_part(gap.z)}),
               least(most(gap.x, most(gap.y, gap.z)), exact(0)));
}

static num far_side(const body *b, const vec *origin) {
    return norm(plus(gaps(b, origin), b->corner));
}

static num support(const body *b, const vec *n) {
    return dot((vec){positive_part(n->x), positive_part(n->y), positive_part(n->z)}, b->corner);
}

static face face_at(const body *b, const vec *point, int index) {
    int axis = index / 2;
    bool upper = index % 2 == 1;
    vec gap = gaps(b, point);
    num height = component(*point, axis);
    vec offset = {upper ? sub(height, component(b->corner, axis)) : height,
                  positive_part(component(gap, (axis + 1) % 3)),
                  positive_part(component(gap, (axis + 2) % 3))};
    return (face){norm(offset), upper ? coordinate_axis(axis) : reversed(coordinate_axis(axis)), FLAT};
}

static vec steepest(const body *b, const vec *point) {
    vec gap = gaps(b, point);
    vec offset = from_centre(b, point);
    int widest = estimate(gap.x) > estimate(gap.y) ? 0 : 1;
    widest = estimate(component(gap, widest)) > estimate(gap.z) ? widest : 2;
    vec out = is_positive(component(gap, widest))
                  ? (vec){positive_part(gap.x), positive_part(gap.y), positive_part(gap.z)}
                  : coordinate_axis(widest);
    return (vec){estimate(offset.x) < 0 ? neg(out.x) : out.x, estimate(offset.y) < 0 ? neg(out.y) : out.y,
                 estimate(offset.z) < 0 ? neg(out.z) : out.z};
}

static num nearest(const body *b, const line *ray) {
    return nearest_to_point(ray, times(b->corner, exact(0.5)));
}

// The outline's sides are the shadows of the box's edges: one pair for each axis that the line is not along.
static num outline_depth(const body *b, const line *ray, num tolerance) {
    (void)tolerance;
    vec moment = cross(from_centre(b, &ray->origin), ray->direction);
    num depth = norm(b->corner);
    for (int axis = 0; axis < 3; axis++) {
        int i = (axis + 1) % 3;
        int j = (axis + 2) % 3;
        num di = absolute(component(ray->direction, i));
        num dj = absolute(component(ray->direction, j));
        num across = hypotenuse(di, dj);
        if (!within(across, 0)) {
            num half_width = halved(add(mul(component(b->corner, i), dj), mul(component(b->corner, j), di)));
            depth = least(depth, divide(sub(half_width, absolute(component(moment, axis))), across));
        }
    }
    return depth;
}

const geometry TYPED(box_geometry) = {.prepare = prepare,
                                      .value = value,
                                      .far_side = far_side,
                                      .support = support,
                                      .face_count = 6,
                                      .face = face_at,
                                      .steepest = steepest,
                                      .nearest = nearest,
                                      .outline_depth = outline_depth};
