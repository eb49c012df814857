// The plane: t = (point - origin) . normal / (direction . normal). A parallel ray gets an infinity or NaN,
// which lies in no interval.
#include "exact/crossing.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    wide3 normal = widened(shape->as.plane.normal);
    double length = rg_norm(normal);
    if (!(length > 0 && isfinite(length))) {
        return "the normal must be finite and not zero";
    }
    // Scaled by a power of two, the normal stays exactly perpendicular to the rays that it was.
    double factor = ldexp(1, -ilogb(length));
    prepared->scaled[0] = narrowed((wide3){normal.x * factor, normal.y * factor, normal.z * factor});
    prepared->frame[2] = narrowed((wide3){normal.x / length, normal.y / length, normal.z / length});
    prepared->anchor = shape->as.plane.point;
    return rg_check_points(&prepared->anchor, 1);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    vec3 normal = splat3(shape->prepared.scaled[0]);
    real rate = dot(ray.direction, normal);
    real t = dot(minus(splat3(shape->as.plane.point), ray.origin), normal) / rate;
    return (crossing){in_interval(t, ray), sign_set(rate), t, splat3(shape->prepared.frame[2])};
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return dot(point, splat3(shape->prepared.frame[2]));
}

#define SHAPE plane
#define HAS_VALUE 1
#include "queries/shape_template.h"
