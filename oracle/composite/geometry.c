// A composition as one shape with one value, for the rules of the march.
#include "enclose.h"

static void prepare(body *b, const rg_definition *given) {
    (void)given;
    b->anchor = exact3((rg_vec3){0});
}

static num range_on(const body *b, const vec *from, const vec *to, ends wanted) {
    enclosure q = {assembly_of(b->shape), .origin = *from, .travel = exact(0), .position = exact(0)};
    place at = world_place(&q, *from, *to, from == to);
    return enclose(&q, &q.assembly->root, &at, 0, wanted);
}

static num value(const body *b, const vec *point) {
    return range_on(b, point, point, BOTH_ENDS);
}

static num segment_floor(const body *b, const vec *from, const vec *to, int side) {
    return low_end(signed_by(side, range_on(b, from, to, side > 0 ? LOW_END : HIGH_END)));
}

// To the far side of a ball about all the parts, with the most that the transforms above any one can add.
static num far_side(const body *b, const vec *origin) {
    const assembly *a = assembly_of(b->shape);
    vec centre = {exact(a->extent.centre[0]), exact(a->extent.centre[1]), exact(a->extent.centre[2])};
    num added = add(scaled(add(norm(*origin), exact(a->offsets)), a->transforms), exact(a->offsets));
    return add(add(norm(minus(*origin, centre)), exact(a->extent.radius)), added);
}

// That of its box, which is the same along the axes.
static num support(const body *b, const vec *n) {
    const aligned_box *box = &assembly_of(b->shape)->box;
    return box_support((vec){exact(box->lower[0]), exact(box->lower[1]), exact(box->lower[2])},
                       (vec){exact(box->upper[0]), exact(box->upper[1]), exact(box->upper[2])}, n);
}

// A value that is only a bound may be small far from the surface. The surface is within reach if a point that
// near, down the gradient, is on its other side.
static bool is_within_reach(const body *b, const vec *point, int side, num reach) {
    if (side > 0 && assembly_of(b->shape)->exact_outside) {
        return true;
    }
    vec rise = difference_gradient(b, point, scaled(reach, 0x1p-6));
    vec probe = minus(*point, times(direction_of(rise, norm(rise)), signed_by(side, reach)));
    return is_negative(signed_by(side, value(b, &probe)));
}

#define COMPOSITION_GEOMETRY(name, endless)                                                                  \
    const geometry TYPED(name) = {.unbounded = endless,                                                      \
                                  .prepare = prepare,                                                        \
                                  .value = value,                                                            \
                                  .far_side = far_side,                                                      \
                                  .support = support,                                                        \
                                  .segment_floor = segment_floor,                                            \
                                  .is_within_reach = is_within_reach};
COMPOSITION_GEOMETRY(composition_geometry, false)
COMPOSITION_GEOMETRY(endless_composition_geometry, true)
