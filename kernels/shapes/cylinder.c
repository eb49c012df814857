// The capped cylinder: the overlap of an infinite cylinder and a slab. Overlapping their spans, instead of
// testing each face's hit against the other, leaves no crack at the rim.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, 2 for the
// length, up to 4 for the chord or 2 for a cap, and 2 for t.
//
// Worst error seen: 5.46, for the shape with the numbers 0x1.1dd7bep+0, 0x1.63bfbep-1, 0x1.29ad36p-2,
// -0x1.1d1cdcp+0, -0x1.6da872p-1, -0x1.2876a6p-2, 0x1.3f65dap-7 and the ray 0x1.75c4p-10, -0x1.3d168p-7,
// 0x1.369p-11, -0x1.a6a886p-1, -0x1.0c8edcp-1, -0x1.aab806p-3, 0x0p+0, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_cylinder(rg_vec3 a, rg_vec3 b, float radius) {
    return rg_make_shape(RG_CYLINDER, &(rg_definition){.cylinder = {a, b, radius}});
}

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

static wide3 own_axis(const rg_shape *leaf) {
    return rg_difference(leaf->as.cylinder.b, leaf->as.cylinder.a);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    rg_cylinder_solids(into, at, leaf->as.cylinder.a, leaf->as.cylinder.b, leaf->as.cylinder.radius, 0,
                       growth);
}

#define SOLID_RECIPE {CYLINDER_SOLIDS, make_solid, own_axis}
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
    found.normal = vselect3(on_cap, times(splat3(shape->prepared.axial.frame[2]), facing),
                            normal_from_frame(shape, tube_end(tube, local, found.entering)));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return cylinder_value(shape, point, 0);
}

#define SHAPE cylinder
#define HAS_VALUE 1
#include "queries/shape_template.h"
