// Making shapes and rays.
#include "queries/routines.h"

#include <math.h>

#define PREPARE_ROW(kind, name) [kind] = rg_##name##_prepare_plain,
static prepare_routine *const PREPARE[RG_KIND_COUNT] = {RG_SHAPES(PREPARE_ROW)};

rg_shape rg_make_shape(rg_kind kind, const rg_definition *definition) {
    rg_shape shape = {.as = *definition};
    shape.problem =
        (unsigned)kind < RG_KIND_COUNT && PREPARE[kind] ? PREPARE[kind](&shape) : "no such kind of shape";
    shape.kind = shape.problem ? RG_NO_SHAPE : kind;
    return shape;
}

// Widened by the rounding of both terms.
static float box_end(float anchor, float extent, float outward) {
    return nextafterf((float)((double)anchor + extent + outward * 0x1p-24 * fabsf(extent)),
                      outward * INFINITY);
}

bool rg_bounding_box(const rg_shape *shape, rg_vec3 *lower, rg_vec3 *upper) {
    const rg_prepared *p = &shape->prepared;
    bool bounded = shape->kind != RG_NO_SHAPE && p->diagonal > 0;
    *lower = bounded ? (rg_vec3){box_end(p->anchor.x, p->lower.x, -1), box_end(p->anchor.y, p->lower.y, -1),
                                 box_end(p->anchor.z, p->lower.z, -1)}
                     : (rg_vec3){-INFINITY, -INFINITY, -INFINITY};
    *upper = bounded ? (rg_vec3){box_end(p->anchor.x, p->upper.x, 1), box_end(p->anchor.y, p->upper.y, 1),
                                 box_end(p->anchor.z, p->upper.z, 1)}
                     : (rg_vec3){INFINITY, INFINITY, INFINITY};
    return bounded;
}

rg_ray rg_make_ray(rg_vec3 origin, rg_vec3 direction) {
    return (rg_ray){origin, direction, 0, INFINITY};
}

rg_ray rg_make_segment(rg_vec3 from, rg_vec3 to) {
    return (rg_ray){from, {to.x - from.x, to.y - from.y, to.z - from.z}, 0, 1};
}
