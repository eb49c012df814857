// The cone that opens from its apex along its axis without end. nappe.h solves it.
//
// Error budget, a first-order estimate in u L: up to 3 for the change of frame and the angle, 2 for the
// quadratic and 1 for t.
//
// Worst error seen: 5.01, for the shape with the numbers 0x1.f3b54ap-41, 0x1.13d77ep-48, -0x1.3f3a5ap-42,
// 0x1.d4145ap+0, 0x1.60d31ep-1, -0x1.31ba8ep-2, 0x1.769a8cp+5 and the ray 0x1.4aa11ap-39, -0x1.8c8ffcp-41,
// -0x1.709c74p-42, -0x1.12547cp-2, -0x1.921d4cp-3, -0x1.e8d4f2p-6, 0x0p+0, inf.
#include "exact/nappe.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_infinite_cone(rg_vec3 apex, rg_vec3 axis, float degrees) {
    return rg_make_shape(RG_INFINITE_CONE, &(rg_definition){.infinite_cone = {apex, axis, degrees}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = widened(shape->as.infinite_cone.axis);
    double degrees = shape->as.infinite_cone.degrees;
    if (!rg_is_direction(shape->as.infinite_cone.axis)) {
        return "the axis must be finite and not zero";
    }
    if (!(degrees > 0 && degrees < 90)) {
        return "degrees, the angle from the axis to the side, must be between 0 and 90";
    }
    double angle = degrees * (3.14159265358979323846 / 180);
    shape->prepared.axial.slant = (rg_slant){(float)sin(angle), (float)cos(angle), INFINITY};
    return rg_prepare_round(&shape->prepared, shape->as.infinite_cone.apex, axis, 1);
}

static wide3 own_axis(const rg_shape *leaf) {
    return widened(leaf->as.infinite_cone.axis);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    wide3 axis = rg_place_vector(at, own_axis(leaf));
    rg_slant slant = leaf->prepared.axial.slant;
    fine_point apex = rg_fine_point(moved(rg_place_point(at, widened(leaf->as.infinite_cone.apex)),
                                          rg_unit_of(axis), growth < 0 ? -growth / slant.sine : 0));
    *into = (solid){.round_rest = apex.rest};
    into->form = rg_prepare_round(&into->round.prepared, apex.rounded, axis, 1) ? NOTHING : NAPPE;
    into->round.prepared.axial.slant = slant;
}

#define SOLID_RECIPE {1, make_solid, own_axis, .has_tip = true}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    span inside = cross_nappe(shape, local).inside;
    crossing found = first_end(stretched(inside, local.t_factor), ray);
    found.normal = nappe_normal(shape, local, end_of(inside, found.entering));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    // A march may follow it so far that squares would overflow.
    real size = vmax(vabs(point.x) + vabs(point.y) + vabs(point.z), splat(1));
    real shrink = rough_inverse_root(size);
    vec3 local = into_frame(shape, times(point, shrink));
    real radial = hypotenuse(local.x, local.y);
    real sine = splat(shape->prepared.axial.slant.sine);
    real cosine = splat(shape->prepared.axial.slant.cosine);
    mask behind_apex = below(vfma(radial, sine, local.z * cosine), splat(0));
    return vselect(behind_apex, hypotenuse(radial, local.z), vfma(radial, cosine, -local.z * sine)) / shrink;
}

#define SHAPE infinite_cone
#define HAS_VALUE 1
#include "queries/shape_template.h"
