// The capped cylinder with its rims rounded off: the points within the rounding of a smaller cylinder, its
// core. A line enters it where it enters the sharp cylinder, if that is over the core. Otherwise it enters by
// the torus of the nearer rim, or not at all. The exit is the entry of the reversed line.
//
// Error budget, a first-order estimate in u L: up to 5 for the change of frame, 1 for the rim's place, 6 for
// its torus (see quartic.h) and 3 for t.
//
// Worst error seen: 11.07, for the shape with the numbers 0x1.a49042p+18, -0x1.054b06p+18, -0x1.d1c04ap+11,
// -0x1.8442dap+16, -0x1.eb85dap+16, -0x1.078cc8p+11, 0x1.715072p+9, 0x1.daffcep+3 and the ray 0x1.332d22p+17,
// -0x1.7bc42p+17, -0x1.68737p+11, -0x1.ee4a62p-1, 0x1.0af5e6p-2, 0x1.fe1bccp-9, 0x0p+0, inf.
#include "exact/axial.h"
#include "exact/quartic.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_rounded_cylinder(rg_vec3 a, rg_vec3 b, float radius, float rounding) {
    return rg_make_shape(RG_ROUNDED_CYLINDER, &(rg_definition){.rounded_cylinder = {a, b, radius, rounding}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_shape sharp = rg_make_cylinder(shape->as.rounded_cylinder.a, shape->as.rounded_cylinder.b,
                                      shape->as.rounded_cylinder.radius);
    shape->prepared = sharp.prepared;
    float rounding = shape->as.rounded_cylinder.rounding;
    wide3 axis = rg_difference(shape->as.rounded_cylinder.b, shape->as.rounded_cylinder.a);
    bool fits = rounding >= RG_MIN_LENGTH && rounding <= shape->as.rounded_cylinder.radius &&
                2.0 * rounding <= rg_norm(axis);
    if (sharp.problem || !fits) {
        return sharp.problem
                   ? sharp.problem
                   : "the rounding must be positive, and no more than the cylinder's half-width or half-length";
    }
    float radius = shape->as.rounded_cylinder.radius;
    rg_set_cone_box(&shape->prepared, axis, radius, radius, rounding);
    float per_unit = shape->prepared.per_unit;
    shape->prepared.axial.scaled_radii = (rg_radii){(radius - rounding) * per_unit, rounding * per_unit};
    return NULL;
}

static wide3 own_axis(const rg_shape *leaf) {
    return rg_difference(leaf->as.rounded_cylinder.b, leaf->as.rounded_cylinder.a);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    rg_cylinder_solids(into, at, leaf->as.rounded_cylinder.a, leaf->as.rounded_cylinder.b,
                       leaf->as.rounded_cylinder.radius, leaf->as.rounded_cylinder.rounding, growth);
}

#define SOLID_RECIPE {CYLINDER_SOLIDS, make_solid, own_axis}
#endif

// Where the line is within the sharp cylinder and over a cap of the core, or beside the core's side.
typedef struct over_core {
    span cap, side;
} over_core;

INLINE real entry_or_never(span inside) {
    return vselect(at_most(inside.enter, inside.leave), inside.enter, splat(INFINITY));
}

// For a line that enters the sharp cylinder at `sharp_entry`, outside the solid. If rounding lets it past the
// torus, it may still be caught over the core.
INLINE crossing rim_entry(const rg_shape *shape, axial_ray ray, real sharp_entry, real nearest_axis,
                          over_core over) {
    rg_radii rim = shape->prepared.axial.scaled_radii;
    real bottom = splat(rim.minor);
    real top = splat(shape->prepared.axial.scaled_length - rim.minor);
    vec3 d = ray.direction;
    mask at_top =
        below(splat(0.5F * shape->prepared.axial.scaled_length), vfma(sharp_entry, d.z, ray.origin.z));
    vec3 from_rim = {ray.origin.x, ray.origin.y, ray.origin.z - vselect(at_top, top, bottom)};
    real t = vmin(torus_spans(rim, from_rim, d).first.enter,
                  vmin(entry_or_never(over.cap), entry_or_never(over.side)));
    vec3 point = along(ray.origin, d, t);
    real share = vmax(share_beyond(rim.major, point), splat(0));
    // Past the rounding, a line that is moving away from the face there has only touched.
    mask over_cap = at_most(entry_or_never(over.cap), t) | at_most(share, splat(0));
    mask over_side =
        at_most(entry_or_never(over.side), t) | (at_top ^ below(splat(0), vfma(t, d.z, from_rim.z)));
    mask moves_away = (over_cap & (at_top ^ sign_set(d.z))) | (over_side & below(nearest_axis, t));
    return (crossing){.hit = below(t, splat(INFINITY)) & opposite(moves_away),
                      .t = t,
                      .normal = {point.x * share, point.y * share, point.z - clamp(point.z, bottom, top)}};
}

// The normal is in the frame. Lanes that are not wanted may be given any answer.
INLINE crossing rounded_cylinder_entry(const rg_shape *shape, axial_ray ray, mask wanted) {
    rg_radii rim = shape->prepared.axial.scaled_radii;
    chord tube = tube_chord(shape, ray);
    span side = chord_span(tube);
    span caps = between_ends(shape, ray);
    span sharp = within(caps, side);
    span core_caps = slab(splat(rim.minor), splat(shape->prepared.axial.scaled_length - rim.minor),
                          ray.origin.z, ray.direction.z);
    over_core over = {within(sharp, chord_span(axis_chord(ray, splat(rim.major * rim.major)))),
                      within(core_caps, sharp)};
    mask on_cap = at_most(entry_or_never(over.cap), caps.enter);
    mask on_side = at_most(entry_or_never(over.side), side.enter);
    vec3 cap_normal = {splat(0), splat(0), with_sign_of(splat(1), -ray.direction.z)};
    crossing found = {.hit = at_most(sharp.enter, sharp.leave),
                      .t = sharp.enter,
                      .normal = vselect3(on_cap, cap_normal, tube_end(tube, ray, sign_set(splat(-1))))};
    mask by_rim = found.hit & opposite(on_cap | on_side);
    if (any(by_rim & wanted)) {
        crossing on_rim = rim_entry(shape, ray, sharp.enter, tube.middle, over);
        found.hit &= opposite(by_rim) | on_rim.hit;
        found.t = vselect(by_rim, on_rim.t, found.t);
        found.normal = vselect3(by_rim, on_rim.normal, found.normal);
    }
    found.t *= ray.t_factor;
    return found;
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    crossing found = rounded_cylinder_entry(shape, local, sign_set(splat(-1)));
    found.entering = below(ray.tmin, found.t);
    mask leaving = found.hit & opposite(found.entering);
    if (any(leaving)) {
        local.direction = negated(local.direction);
        found = entry_or_exit(found, rounded_cylinder_entry(shape, local, leaving));
    }
    found.hit &= in_interval(found.t, ray);
    found.normal = normal_from_frame(shape, found.normal);
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return cylinder_value(shape, point, shape->as.rounded_cylinder.rounding);
}

#define SHAPE rounded_cylinder
#define HAS_VALUE 1
#include "queries/shape_template.h"
