// Making shapes and rays.
#include "prepare.h"
#include "queries/routines.h"

#include <math.h>

#define PREPARE_ROW(kind, name) [kind] = rg_##name##_prepare_plain,
static prepare_routine *const PREPARE[RG_KIND_COUNT] = {RG_SHAPES(PREPARE_ROW)};

rg_shape rg_make_shape(rg_kind kind, const rg_definition *definition) {
    rg_shape shape = {.as = *definition};
    shape.problem =
        (unsigned)kind < RG_KIND_COUNT && PREPARE[kind] ? PREPARE[kind](&shape) : "no such kind of shape";
    shape.kind = shape.problem ? RG_NO_SHAPE : kind;
    shape.prepared.diagonal = rg_is_simple_sheet(kind) ? 0 : shape.prepared.diagonal;
    return shape;
}

// Widened by the rounding of both terms.
static float box_end(float anchor, float extent, float outward) {
    return nextafterf((float)((double)anchor + extent + outward * 0x1p-24 * fabsf(extent)),
                      outward * INFINITY);
}

void rg_box_about(const rg_prepared *prepared, rg_vec3 *lower, rg_vec3 *upper) {
    rg_vec3 a = prepared->anchor;
    *lower = (rg_vec3){box_end(a.x, prepared->lower.x, -1), box_end(a.y, prepared->lower.y, -1),
                       box_end(a.z, prepared->lower.z, -1)};
    *upper = (rg_vec3){box_end(a.x, prepared->upper.x, 1), box_end(a.y, prepared->upper.y, 1),
                       box_end(a.z, prepared->upper.z, 1)};
}

bool rg_bounding_box(const rg_shape *shape, rg_vec3 *lower, rg_vec3 *upper) {
    bool bounded = shape->kind != RG_NO_SHAPE && shape->prepared.diagonal > 0;
    *lower = (rg_vec3){-INFINITY, -INFINITY, -INFINITY};
    *upper = (rg_vec3){INFINITY, INFINITY, INFINITY};
    if (bounded) {
        rg_box_about(&shape->prepared, lower, upper);
    }
    return bounded;
}

rg_ray rg_make_ray(rg_vec3 origin, rg_vec3 direction) {
    return (rg_ray){origin, direction, 0, INFINITY};
}

rg_ray rg_make_segment(rg_vec3 from, rg_vec3 to) {
    return (rg_ray){from, {to.x - from.x, to.y - from.y, to.z - from.z}, 0, 1};
}
