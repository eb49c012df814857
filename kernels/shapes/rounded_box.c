// The box with its edges and corners rounded off. It is only marched.
#include "crossing.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    rg_shape sharp = rg_make_box(shape->as.rounded_box.min, shape->as.rounded_box.max);
    shape->prepared = sharp.prepared;
    wide3 extent = rg_difference(shape->as.rounded_box.max, shape->as.rounded_box.min);
    const char *problem = sharp.problem ? sharp.problem : rg_check_radius(shape->as.rounded_box.radius);
    return problem || 2.0 * shape->as.rounded_box.radius <= fmin(extent.x, fmin(extent.y, extent.z))
               ? problem
               : "the radius must be at most half of every side";
}
#endif

INLINE real value(const rg_shape *shape, vec3 point) {
    real radius = splat(shape->as.rounded_box.radius);
    vec3 gap = gaps_to_box(point, splat3(shape->prepared.upper));
    return box_value((vec3){gap.x + radius, gap.y + radius, gap.z + radius}) - radius;
}

#define SHAPE rounded_box
#define HAS_EXACT 0
#define HAS_VALUE 1
#include "export_shape.h"
