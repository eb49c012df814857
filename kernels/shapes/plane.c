// The plane: t = (point - origin) . normal / (direction . normal). A parallel ray gets an infinity or NaN,
// which lies in no interval.
//
// Error budget, a first-order estimate in u L: 1 for the way to the point, 3 for its product with the
// normal, 3 for the rate, which acts as a turn of the ray, and 1 for t.
//
// Worst error seen: 2.05, for the shape with the numbers -0x1.415556p-3, -0x1.4b6c2ap-3, 0x1.56a0c6p-2,
// -0x1.7703cep-5, 0x1.fb7988p-4, -0x1.5c4356p-6 and the ray 0x1.20880ap-5, -0x1.3b0ff6p+0, 0x1.3eaaccp-2,
// -0x1.5e660cp-2, 0x1.da29ecp-1, -0x1.45671ep-3, 0x0p+0, inf.
#include "exact/crossing.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_plane(rg_vec3 point, rg_vec3 normal) {
    return rg_make_shape(RG_PLANE, &(rg_definition){.plane = {point, normal}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    wide3 normal = widened(shape->as.plane.normal);
    double length = rg_norm(normal);
    if (!rg_is_direction(shape->as.plane.normal)) {
        return "the normal must be finite and not zero";
    }
    // Scaled by a power of two, the normal stays exactly perpendicular to the rays that it was.
    double factor = ldexp(1, -ilogb(length));
    prepared->plane.scaled_normal =
        narrowed((wide3){normal.x * factor, normal.y * factor, normal.z * factor});
    prepared->plane.unit_normal = narrowed((wide3){normal.x / length, normal.y / length, normal.z / length});
    prepared->anchor = shape->as.plane.point;
    return rg_check_points(&prepared->anchor, 1);
}

static wide3 own_axis(const rg_shape *leaf) {
    return widened(leaf->as.plane.normal);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    wide3 normal = rg_place_vector(at, own_axis(leaf));
    wide3 point = moved(rg_place_point(at, widened(leaf->as.plane.point)), rg_unit_of(normal), growth);
    *into = rg_between_planes(HALF_SPACE, point, point, normal);
    into->outside_is_ahead = !rg_points_backward(normal);
}

#define SOLID_RECIPE {1, make_solid, own_axis}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    vec3 normal = splat3(shape->prepared.plane.scaled_normal);
    real rate = dot(ray.direction, normal);
    real t = dot(minus(splat3(shape->as.plane.point), ray.origin), normal) / rate;
    return (crossing){in_interval(t, ray), sign_set(rate), t, splat3(shape->prepared.plane.unit_normal)};
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return dot(point, splat3(shape->prepared.plane.unit_normal));
}

#define SHAPE plane
#define HAS_VALUE 1
#include "queries/shape_template.h"
