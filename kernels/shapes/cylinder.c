// The capped cylinder: the overlap of an infinite cylinder and a slab. Overlapping their spans, instead of
// testing each face's hit against the other, leaves no crack at the rim.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = rg_difference(shape->as.cylinder.b, shape->as.cylinder.a);
    if (rg_norm(axis) == 0) {
        return "a and b must differ";
    }
    rg_set_cone_box(&shape->prepared, axis, shape->as.cylinder.radius, shape->as.cylinder.radius, 0);
    const char *problem = rg_check_points(&shape->as.cylinder.b, 1);
    return problem
               ? problem
               : rg_prepare_round(&shape->prepared, shape->as.cylinder.a, axis, shape->as.cylinder.radius);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    chord tube = tube_chord(shape, local);
    span side = chord_span(tube);
    span caps = between_ends(shape, local);
    crossing found = first_end(stretched(within(caps, side), local.t_factor), ray);
    mask on_cap = (found.entering & below(side.enter, caps.enter)) |
                  (opposite(found.entering) & below(caps.leave, side.leave));
    real facing = with_sign_of(splat(1), vselect(found.entering, -local.direction.z, local.direction.z));
    found.normal = vselect3(on_cap, times(splat3(shape->prepared.frame[2]), facing),
                            normal_from_frame(shape, tube_end(tube, local, found.entering)));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return cylinder_value(shape, point, 0);
}

#define SHAPE cylinder
#define HAS_VALUE 1
#include "queries/shape_template.h"
