// The cone that opens from its apex along its axis without end. It is only marched.
#include "axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = widened(shape->as.infinite_cone.axis);
    double length = rg_norm(axis);
    double degrees = shape->as.infinite_cone.degrees;
    if (!(length > 0 && isfinite(length))) {
        return "the axis must be finite and not zero";
    }
    if (!(degrees > 0 && degrees < 90)) {
        return "degrees, the angle from the axis to the side, must be between 0 and 90";
    }
    double angle = degrees * (3.14159265358979323846 / 180);
    shape->prepared.slant = narrowed((wide3){sin(angle), cos(angle), 0});
    return rg_prepare_round(&shape->prepared, shape->as.infinite_cone.apex, axis, 1);
}
#endif

INLINE real value(const rg_shape *shape, vec3 point) {
    // A march may follow it so far that squares would overflow.
    real size = greater(magnitude(point.x) + magnitude(point.y) + magnitude(point.z), splat(1));
    real shrink = rough_inverse_root(size);
    vec3 local = into_frame(shape, times(point, shrink));
    real radial = hypotenuse(local.x, local.y);
    vec3 slant = splat3(shape->prepared.slant);
    mask behind_apex = below(fused(radial, slant.x, local.z * slant.y), splat(0));
    return choose(behind_apex, hypotenuse(radial, local.z), fused(radial, slant.y, -local.z * slant.x)) /
           shrink;
}

#define SHAPE infinite_cone
#define HAS_EXACT 0
#define HAS_VALUE 1
#include "export_shape.h"
