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

// The side, the two caps, and then both rims as one.
static face face_at(const body *b, const vec *point, int index) {
    num beyond = beyond_ends(point->z, b->length);
    if (index == 0) {
        return tube_face(point, add(b->radius, b->rounding), beyond);
    }
    if (index < 3) {
        vec moved = with_z(*point, index == 1 ? add(point->z, b->rounding) : sub(point->z, b->rounding));
        return CORE->face(b, &moved, index);
    }
    num out = sub(radial(*point), b->radius);
    vec outward = with_z(times(level_direction(point), most(out, scaled(b->rounding, 0x1p-40))),
                         past_nearer_end(point->z, b->length, b->rounding));
    return (face){hypotenuse(value(b, point), least(least(out, beyond), exact(0))),
                  direction_of(outward, norm(outward)), ROUND, b->rounding};
}

static num outline_depth(const body *b, const line *ray, num tolerance) {
    return is_positive(b->radius) ? grown_outline_depth(CORE->outline_depth(b, ray, tolerance), b->rounding)
                                  : exact(0);
}

const geometry TYPED(rounded_cylinder_geometry) = {.prepare = prepare,
                                                   .value = value,
                                                   .far_side = far_side,
                                                   .support = support,
                                                   .face_count = 4,
                                                   .face = face_at,
                                                   .steepest = steepest,
                                                   .nearest = nearest_to_axis,
                                                   .outline_depth = outline_depth};
