// The box with its edges and corners rounded off: the points within the radius of a smaller box, its core.
// Along a line, the squared distance from the core is a sum over the axes of (rate times the t beyond that
// slab)^2. That is convex, and quadratic between six seams. Its sign and slope at those say which piece holds
// the entry, and that is solved as a ball's chord. The exit is the entry of the reversed line.
//
// Error budget, a first-order estimate in u L: up to 4 on each axis for the seams, which acts as a change of
// the core, 3 for the chord and 1 for t.
//
// Worst error seen: 10.73, for the shape with the numbers -0x1.4c0b02p-30, -0x1.1f6a2ap-28, -0x1.cb5e82p-32,
// 0x1.b497eep-27, -0x1.16600ep-28, 0x1.ba5f7ap-32, 0x1.21418p-34 and the ray 0x1.60b382p-28, -0x1.1acabp-28,
// -0x1.83d3c2p-38, 0x1.ff3642p-1, 0x1.398944p-12, -0x1.8064ap-5, 0x0p+0, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_rounded_box(rg_vec3 min, rg_vec3 max, float radius) {
    return rg_make_shape(RG_ROUNDED_BOX, &(rg_definition){.rounded_box = {min, max, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_shape sharp = rg_make_box(shape->as.rounded_box.min, shape->as.rounded_box.max);
    shape->prepared = sharp.prepared;
    const char *problem = sharp.problem ? sharp.problem : rg_check_radius(shape->as.rounded_box.radius);
    if (problem) {
        return problem;
    }
    rg_vec3 corners[] = {shape->as.rounded_box.min, shape->as.rounded_box.max};
    wide3 extent = rg_difference(corners[1], corners[0]);
    rg_set_unit(&shape->prepared, rg_norm(extent), corners[0]);
    shape->prepared.rounded_box = (rg_prepared_rounded_box){in_unit(&shape->prepared, corners[0]),
                                                            in_unit(&shape->prepared, corners[1])};
    return 2.0 * shape->as.rounded_box.radius <= fmin(extent.x, fmin(extent.y, extent.z))
               ? NULL
               : "the radius must be at most half of every side";
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    rg_box_solids(into, at, leaf->as.rounded_box.min, leaf->as.rounded_box.max, leaf->as.rounded_box.radius,
                  growth);
}

#define SOLID_RECIPE {BOX_SOLIDS, make_solid}
#endif

// A line against the core on one axis: how fast it moves, and the t of the two seams.
typedef struct slab_line {
    real rate, enter, leave;
} slab_line;

typedef struct core_line {
    slab_line x, y, z;
    real radius2;
} core_line;

// No rate is less than u / 64, so that a gap can be told from a t.
INLINE slab_line through_core(real past_min, real past_max, real radius, real direction) {
    real rate = with_sign_of(vmax(vabs(direction), splat(0x1p-30F)), direction);
    real inverse = 1.0F / rate;
    real at_low = (radius - past_min) * inverse;
    real at_high = (-radius - past_max) * inverse;
    return (slab_line){rate, vmin(at_low, at_high), vmax(at_low, at_high)};
}

INLINE slab_line run_backward(slab_line axis) {
    return (slab_line){-axis.rate, -axis.leave, -axis.enter};
}

// The seams between which the line enters, if it does.
typedef struct bracket {
    real last_approaching, first_inside;
} bracket;

INLINE real gap_at(slab_line axis, real t) {
    return axis.rate * (t - clamp(t, axis.enter, axis.leave));
}

// At a seam the gap on its own axis is zero, which leaves the other two.
INLINE bracket with_seam(bracket so_far, real t, slab_line a, slab_line b, real radius2) {
    real gap_a = gap_at(a, t);
    real gap_b = gap_at(b, t);
    mask inside = at_most(vfma(gap_a, gap_a, gap_b * gap_b), radius2);
    mask approaching = opposite(inside) & below(vfma(gap_a, a.rate, gap_b * b.rate), splat(0));
    return (bracket){vselect(approaching, vmax(t, so_far.last_approaching), so_far.last_approaching),
                     vselect(inside, vmin(t, so_far.first_inside), so_far.first_inside)};
}

INLINE bracket with_seams(bracket so_far, slab_line own, slab_line a, slab_line b, real radius2) {
    return with_seam(with_seam(so_far, own.enter, a, b, radius2), own.leave, a, b, radius2);
}

// The gap on one axis from some t to the next seam: rate (t - seam). Within the slab the rate is 0.
typedef struct linear_gap {
    real rate, seam;
    mask closing;
} linear_gap;

INLINE linear_gap gap_after(slab_line axis, real t) {
    mask closing = below(t, axis.enter);
    return (linear_gap){vselect(closing | at_most(axis.leave, t), axis.rate, splat(0)),
                        vselect(closing, axis.enter, axis.leave), closing};
}

// It keeps its sign and is never quite zero, so a flat face has its normal however small the radius.
INLINE real outward_gap(linear_gap gap, real t) {
    real least = splat(0x1p-60F);
    return gap.rate * vselect(gap.closing, vmin(t - gap.seam, -least), vmax(t - gap.seam, least));
}

INLINE crossing rounded_box_entry(core_line line, real t_factor) {
    bracket seams = {splat(-INFINITY), splat(INFINITY)};
    seams = with_seams(seams, line.x, line.y, line.z, line.radius2);
    seams = with_seams(seams, line.y, line.z, line.x, line.radius2);
    seams = with_seams(seams, line.z, line.x, line.y, line.radius2);

    linear_gap x = gap_after(line.x, seams.last_approaching);
    linear_gap y = gap_after(line.y, seams.last_approaching);
    linear_gap z = gap_after(line.z, seams.last_approaching);
    vec3 rate = {x.rate, y.rate, z.rate};
    vec3 at_zero = {-x.rate * x.seam, -y.rate * y.seam, -z.rate * z.seam};
    chord through = ball_chord(at_zero, rate, 1.0F / dot(rate, rate), line.radius2);
    // If a seam is inside and rounding has lost the chord, the line enters by its closest approach.
    real t = vmin(through.middle - vmax(through.half, splat(0)), seams.first_inside);
    t = vmax(t, seams.last_approaching);
    return (crossing){.hit = at_most(splat(0), through.half) | below(seams.first_inside, splat(INFINITY)),
                      .t = t * t_factor,
                      .normal = {outward_gap(x, t), outward_gap(y, t), outward_gap(z, t)}};
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_own_unit(shape, shape->prepared.rounded_box.scaled_min, ray);
    vec3 past_max = from_scaled(shape, shape->prepared.rounded_box.scaled_max, ray.origin);
    real radius = splat(shape->as.rounded_box.radius * shape->prepared.per_unit);
    core_line line = {through_core(local.origin.x, past_max.x, radius, local.direction.x),
                      through_core(local.origin.y, past_max.y, radius, local.direction.y),
                      through_core(local.origin.z, past_max.z, radius, local.direction.z), radius * radius};
    crossing found = rounded_box_entry(line, local.t_factor);
    found.entering = below(ray.tmin, found.t);
    if (any(found.hit & opposite(found.entering))) {
        core_line reversed = {run_backward(line.x), run_backward(line.y), run_backward(line.z), line.radius2};
        found = entry_or_exit(found, rounded_box_entry(reversed, local.t_factor));
    }
    found.hit &= in_interval(found.t, ray);
    found.normal = unit_vector(found.normal);
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    real radius = splat(shape->as.rounded_box.radius);
    vec3 gap = gaps_to_box(point, splat3(shape->prepared.upper));
    return box_value((vec3){gap.x + radius, gap.y + radius, gap.z + radius}) - radius;
}

#define SHAPE rounded_box
#define HAS_VALUE 1
#include "queries/shape_template.h"
