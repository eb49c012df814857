// The infinite cylinder: in the plane across its axis it is a circle, whose chord is found as a sphere's is.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, up to 4
// for the chord and 2 for t.
//
// Worst error seen: 2.49, for the shape with the numbers -0x1.7900a2p-5, 0x1.420526p-1, -0x1.4e5b76p-1,
// 0x1.fe5008p-2, -0x1.197098p-1, 0x1.5743d8p-1, 0x1.9545dep-2 and the ray 0x1.974004p+13, -0x1.17f89cp+10,
// -0x1.b19854p+13, -0x1.5ded96p-1, 0x1.e165c8p-5, 0x1.748b48p-1, 0x0p+0, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_infinite_cylinder(rg_vec3 point, rg_vec3 axis, float radius) {
    return rg_make_shape(RG_INFINITE_CYLINDER, &(rg_definition){.infinite_cylinder = {point, axis, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = widened(shape->as.infinite_cylinder.axis);
    if (!rg_is_direction(shape->as.infinite_cylinder.axis)) {
        return "the axis must be finite and not zero";
    }
    return rg_prepare_round(&shape->prepared, shape->as.infinite_cylinder.point, axis,
                            shape->as.infinite_cylinder.radius);
}

static wide3 own_axis(const rg_shape *leaf) {
    return widened(leaf->as.infinite_cylinder.axis);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    wide3 point = rg_place_point(at, widened(leaf->as.infinite_cylinder.point));
    *into = rg_tube_solid(TUBE, point, point, rg_place_vector(at, own_axis(leaf)),
                          at->scale * leaf->as.infinite_cylinder.radius + growth);
}

#define SOLID_RECIPE {1, make_solid, own_axis}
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
