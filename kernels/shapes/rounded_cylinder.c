// The capped cylinder with its rims rounded off. It is only marched.
#include "axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    rg_shape sharp = rg_make_cylinder(shape->as.rounded_cylinder.a, shape->as.rounded_cylinder.b,
                                      shape->as.rounded_cylinder.radius);
    shape->prepared = sharp.prepared;
    float rounding = shape->as.rounded_cylinder.rounding;
    bool fits =
        rounding >= RG_MIN_LENGTH && rounding <= shape->as.rounded_cylinder.radius &&
        2.0 * rounding <= rg_norm(rg_difference(shape->as.rounded_cylinder.b, shape->as.rounded_cylinder.a));
    if (fits && !sharp.problem) {
        wide3 axis = rg_difference(shape->as.rounded_cylinder.b, shape->as.rounded_cylinder.a);
        rg_set_cone_box(&shape->prepared, axis, shape->as.rounded_cylinder.radius,
                        shape->as.rounded_cylinder.radius, rounding);
    }
    return sharp.problem || fits
               ? sharp.problem
               : "the rounding must be positive, and no more than the cylinder's half-width or half-length";
}
#endif

INLINE real value(const rg_shape *shape, vec3 point) {
    return cylinder_value(shape, point, shape->as.rounded_cylinder.rounding);
}

#define SHAPE rounded_cylinder
#define HAS_EXACT 0
#define HAS_VALUE 1
#include "export_shape.h"
