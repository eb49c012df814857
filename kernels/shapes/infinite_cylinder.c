// The infinite cylinder: a circle in the plane across its axis.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = widened(shape->as.infinite_cylinder.axis);
    double length = rg_norm(axis);
    if (!(length > 0 && isfinite(length))) {
        return "the axis must be finite and not zero";
    }
    return rg_prepare_round(&shape->prepared, shape->as.infinite_cylinder.point, axis,
                            shape->as.infinite_cylinder.radius);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    chord tube = tube_chord(shape, local);
    crossing found = first_end(stretched(chord_span(tube), local.t_factor), ray);
    found.normal = normal_from_frame(shape, tube_end(tube, local, found.entering));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    vec3 local = into_frame(shape, point);
    return hypotenuse(local.x, local.y) - shape->as.infinite_cylinder.radius;
}

#define SHAPE infinite_cylinder
#define HAS_VALUE 1
#include "queries/shape_template.h"
