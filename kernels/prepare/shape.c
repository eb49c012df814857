// Making shapes and rays.
#include "queries/routines.h"

#include <math.h>

#define PREPARE_ROW(kind, name) [kind] = rg_##name##_prepare_plain,
static prepare_routine *const PREPARE[RG_KIND_COUNT] = {RG_SHAPES(PREPARE_ROW)};

rg_shape rg_make_shape(rg_kind kind, const rg_definition *definition) {
    rg_shape shape = {.as = *definition};
    shape.problem =
        kind > RG_NO_SHAPE && kind < RG_COMPOSITION ? PREPARE[kind](&shape) : "no such kind of shape";
    shape.kind = shape.problem ? RG_NO_SHAPE : kind;
    return shape;
}

static rg_shape make(rg_kind kind, rg_vec3 first, rg_vec3 second, rg_vec3 third) {
    return rg_make_shape(kind, &(rg_definition){.triangle = {first, second, third}});
}

rg_shape rg_make_sphere(rg_vec3 centre, float radius) {
    return make(RG_SPHERE, centre, (rg_vec3){radius, 0, 0}, (rg_vec3){0});
}

rg_shape rg_make_plane(rg_vec3 point, rg_vec3 normal) {
    return make(RG_PLANE, point, normal, (rg_vec3){0});
}

rg_shape rg_make_box(rg_vec3 min, rg_vec3 max) {
    return make(RG_BOX, min, max, (rg_vec3){0});
}

rg_shape rg_make_infinite_cylinder(rg_vec3 point, rg_vec3 axis, float radius) {
    return make(RG_INFINITE_CYLINDER, point, axis, (rg_vec3){radius, 0, 0});
}

rg_shape rg_make_cylinder(rg_vec3 a, rg_vec3 b, float radius) {
    return make(RG_CYLINDER, a, b, (rg_vec3){radius, 0, 0});
}

rg_shape rg_make_capsule(rg_vec3 a, rg_vec3 b, float radius) {
    return make(RG_CAPSULE, a, b, (rg_vec3){radius, 0, 0});
}

rg_shape rg_make_triangle(rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    return make(RG_TRIANGLE, a, b, c);
}

rg_shape rg_make_torus(rg_vec3 centre, float major, float minor) {
    return make(RG_TORUS, centre, (rg_vec3){major, minor, 0}, (rg_vec3){0});
}

rg_shape rg_make_cone(rg_vec3 apex, rg_vec3 base, float radius) {
    return make(RG_CONE, apex, base, (rg_vec3){radius, 0, 0});
}

rg_shape rg_make_infinite_cone(rg_vec3 apex, rg_vec3 axis, float degrees) {
    return make(RG_INFINITE_CONE, apex, axis, (rg_vec3){degrees, 0, 0});
}

rg_shape rg_make_rounded_box(rg_vec3 min, rg_vec3 max, float radius) {
    return make(RG_ROUNDED_BOX, min, max, (rg_vec3){radius, 0, 0});
}

rg_shape rg_make_rounded_cylinder(rg_vec3 a, rg_vec3 b, float radius, float rounding) {
    return make(RG_ROUNDED_CYLINDER, a, b, (rg_vec3){radius, rounding, 0});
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
