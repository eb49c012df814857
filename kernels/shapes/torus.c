// The torus about the z axis: the points within the minor radius of a circle. It is only marched.
#include "crossing.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    float major = shape->as.torus.major;
    float minor = shape->as.torus.minor;
    const char *problem = rg_check_radius(major);
    problem =
        problem ? problem : rg_prepare_round(&shape->prepared, shape->as.torus.centre, (wide3){0}, minor);
    double outer = (double)major + minor;
    rg_set_box(&shape->prepared, (wide3){0}, (wide3){outer, outer, minor});
    // Past this the tube overlaps itself, and the value inside is no longer a distance.
    return problem || minor <= major ? problem : "minor must not exceed major";
}
#endif

INLINE real value(const rg_shape *shape, vec3 point) {
    return hypotenuse(hypotenuse(point.x, point.y) - shape->as.torus.major, point.z) - shape->as.torus.minor;
}

// The value curves downward only round the hole, and by at most the inverse of the distance from the axis.
INLINE real convex_reach(const rg_shape *shape, vec3 point) {
    (void)shape;
    return hypotenuse(point.x, point.y) * 0.5F;
}

#define SHAPE torus
#define IS_CONCAVE 1
#define HAS_EXACT 0
#define HAS_VALUE 1
#include "export_shape.h"
