// The points within the rounding of a smaller capped cylinder.
#include "oracle/geometry.h"

static const geometry *const CORE = &TYPED(cylinder_geometry);

static void prepare(body *b, const rg_definition *given) {
    CORE->prepare(b, given);
    b->rounding = exact(given->rounded_cylinder.rounding);
    b->anchor = plus(b->anchor, times(b->frame[2], b->rounding));
    b->radius = sub(b->radius, b->rounding);
    b->length = sub(b->length, scaled(b->rounding, 2));
}

static num value(const body *b, const vec *point) {
    return sub(CORE->value(b, point), b->rounding);
}

static num far_side(const body *b, const vec *origin) {
    return add(CORE->far_side(b, origin), b->rounding);
}

static num support(const body *b, const vec *n) {
    return add(CORE->support(b, n), mul(norm(*n), b->rounding));
}

static vec steepest(const body *b, const vec *point) {
    return CORE->steepest(b, point);
}

const geometry TYPED(rounded_cylinder_geometry) = {.prepare = prepare,
                                                   .value = value,
                                                   .far_side = far_side,
                                                   .support = support,
                                                   .face_count = 1,
                                                   .face = face_by_gradient,
                                                   .steepest = steepest,
                                                   .nearest = nearest_to_axis};
