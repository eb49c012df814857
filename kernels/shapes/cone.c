// The cone from its apex to a flat base. It is only marched.
#include "axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = rg_difference(shape->as.cone.base, shape->as.cone.apex);
    if (rg_norm(axis) == 0) {
        return "the apex and the base must differ";
    }
    rg_set_cone_box(&shape->prepared, axis, 0, shape->as.cone.radius, 0);
    double slant = hypot(rg_norm(axis), shape->as.cone.radius);
    shape->prepared.slant = narrowed((wide3){shape->as.cone.radius / slant, rg_norm(axis) / slant, slant});
    const char *problem = rg_check_points(&shape->as.cone.base, 1);
    return problem ? problem
                   : rg_prepare_round(&shape->prepared, shape->as.cone.apex, axis, shape->as.cone.radius);
}
#endif

// In the half-plane through the axis, the cone is a triangle with two sides that count: the slant and the
// base.
INLINE real value(const rg_shape *shape, vec3 point) {
    vec3 local = into_frame(shape, point);
    real radial = hypotenuse(local.x, local.y);
    vec3 slant = splat3(shape->prepared.slant);
    real off_slant = fused(radial, slant.y, -local.z * slant.x);
    real up_slant = fused(radial, slant.x, local.z * slant.y);
    real off_base = local.z - shape->prepared.length;
    real outside = lesser(hypotenuse(off_slant, up_slant - clamp(up_slant, splat(0), slant.z)),
                          hypotenuse(off_base, greater(radial - shape->as.cone.radius, splat(0))));
    real inside = greater(off_slant, off_base);
    return choose(below(inside, splat(0)) & below(splat(0), local.z), inside, outside);
}

#define SHAPE cone
#define HAS_EXACT 0
#define HAS_VALUE 1
#include "export_shape.h"
