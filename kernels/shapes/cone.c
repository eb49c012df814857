// The cone from its apex to a flat base: the overlap of a nappe, which nappe.h solves, and a slab.
//
// Error budget, a first-order estimate in u L: up to 5 for the change of frame, 2 for the quadratic and 2 for
// t.
//
// Worst error seen: 8.18, for the shape with the numbers -0x1.bbd1bp-2, 0x1.872df8p-2, -0x1.75a33ap-1,
// -0x1.bbd1b8p-2, 0x1.872dfap-2, -0x1.75a33cp-1, 0x1.9fcb96p+0 and the ray 0x1.376c26p+2, -0x1.70f66ep-1,
// 0x1.07d28cp+0, -0x1.fc0bd4p-1, 0x1.a815f2p-4, -0x1.17c148p-4, 0x0p+0, inf.
#include "exact/nappe.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_cone(rg_vec3 apex, rg_vec3 base, float radius) {
    return rg_make_shape(RG_CONE, &(rg_definition){.cone = {apex, base, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = rg_difference(shape->as.cone.base, shape->as.cone.apex);
    if (rg_norm(axis) == 0) {
        return "the apex and the base must differ";
    }
    rg_set_cone_box(&shape->prepared, axis, 0, shape->as.cone.radius, 0);
    shape->prepared.axial.slant = rg_slant_of(rg_norm(axis), shape->as.cone.radius);
    const char *problem = rg_check_points(&shape->as.cone.base, 1);
    return problem ? problem
                   : rg_prepare_round(&shape->prepared, shape->as.cone.apex, axis, shape->as.cone.radius);
}

static wide3 own_axis(const rg_shape *leaf) {
    return rg_difference(leaf->as.cone.base, leaf->as.cone.apex);
}

// As it shrinks, it keeps its angle and its apex moves along the axis.
static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    wide3 axis = rg_place_vector(at, own_axis(leaf));
    double radius = at->scale * leaf->as.cone.radius;
    double length = rg_norm(axis);
    double depth = -growth;
    double past_apex = depth * hypot(length, radius) / radius;
    double share = 1 - (past_apex + depth) / length;
    wide3 apex = moved(rg_place_point(at, widened(leaf->as.cone.apex)), axis, past_apex / length);
    wide3 base = moved(rg_place_point(at, widened(leaf->as.cone.base)), axis, -depth / length);
    *into = rg_between_planes(CONE, apex, base, axis);
    into->round_rest = rg_fine_point(apex).rest;
    bool refused = rg_prepare_round(&into->round.prepared, narrowed(apex), axis, (float)(share * radius));
    into->round.prepared.axial.slant = rg_slant_of(length, radius);
    into->form = refused ? NOTHING : CONE;
}

#define SOLID_RECIPE {1, make_solid, own_axis, .has_tip = true}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    cone_chord through = cross_cone(shape, local, stretched(between_ends(shape, local), local.t_factor));
    crossing found = first_end(through.inside, ray);
    found.normal = cone_normal(shape, local, through, found.entering);
    return found;
}

// In the half-plane through the axis, the cone is a triangle with two sides that count: the slant and the
// base.
INLINE real value(const rg_shape *shape, vec3 point) {
    vec3 local = into_frame(shape, point);
    real radial = hypotenuse(local.x, local.y);
    real sine = splat(shape->prepared.axial.slant.sine);
    real cosine = splat(shape->prepared.axial.slant.cosine);
    real off_slant = vfma(radial, cosine, -local.z * sine);
    real up_slant = vfma(radial, sine, local.z * cosine);
    real off_base = local.z - shape->prepared.axial.length;
    real outside = vmin(hypotenuse(off_slant, up_slant - clamp(up_slant, splat(0),
                                                               splat(shape->prepared.axial.slant.length))),
                        hypotenuse(off_base, vmax(radial - shape->as.cone.radius, splat(0))));
    real inside = vmax(off_slant, off_base);
    return vselect(below(inside, splat(0)) & below(splat(0), local.z), inside, outside);
}

#define SHAPE cone
#define HAS_VALUE 1
#include "queries/shape_template.h"
