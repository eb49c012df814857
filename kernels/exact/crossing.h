// Rays and answers in lanes, and the pieces that several shapes solve with.
#ifndef RG_CROSSING_H
#define RG_CROSSING_H

#include "lanes/lanes.h"
#include "march/march_plan.h"
#include "prepare/prepare.h"
#include "queries/routines.h"

typedef struct ray_lanes {
    vec3 origin, direction;
    real tmin, tmax;
} ray_lanes;

// Every routine is inlined into each form of query, so a normal that is not asked for costs nothing.
typedef struct crossing {
    mask hit, entering;
    real t;
    vec3 normal;
    real u, v; // On a triangle.
} crossing;

// The fields of rg_hit, in lanes.
typedef struct outcome {
    real status, t, steps, primitive;
    mask entering, exact;
    vec3 normal;
    real_words face; // There may be more than binary32 can count.
    real u, v;
} outcome;

// Where a line is inside a convex solid. It is empty unless enter <= leave, so NaN makes it empty.
typedef struct span {
    real enter, leave;
} span;

// Where a line is inside a solid that it may enter twice. The second is empty if the first is.
typedef struct span_pair {
    span first, second;
} span_pair;

INLINE real spread(real x, int lane) {
    return splat(in_lane(x, lane));
}

INLINE vec3 from_lane(vec3 v, int lane) {
    return (vec3){spread(v.x, lane), spread(v.y, lane), spread(v.z, lane)};
}

INLINE unsigned distinct_lanes(mask m) {
    return lane_bits(m) & ((1U << DISTINCT_LANES) - 1);
}

INLINE ray_lanes one_ray(const rg_ray *ray) {
    return (ray_lanes){splat3(ray->origin), splat3(ray->direction), splat(ray->tmin), splat(ray->tmax)};
}

INLINE mask is_supported(ray_lanes ray) {
    real length2 = dot(ray.direction, ray.direction);
    real largest2 = splat(RG_MAX_LENGTH * RG_MAX_LENGTH);
    return at_most(splat(RG_MIN_LENGTH * RG_MIN_LENGTH), length2) &
           at_most(vmax(length2, dot(ray.origin, ray.origin)), largest2) & neither_nan(ray.tmin, ray.tmax);
}

INLINE mask in_interval(real t, ray_lanes ray) {
    return below(ray.tmin, t) & below(t, ray.tmax);
}

INLINE span nowhere(void) {
    return (span){splat(INFINITY), splat(-INFINITY)};
}

INLINE span select_span(mask m, span yes, span no) {
    return (span){vselect(m, yes.enter, no.enter), vselect(m, yes.leave, no.leave)};
}

// The least span that holds both. It ignores a first that is NaN.
INLINE span span_hull(span maybe_nan, span other) {
    return (span){vmin(maybe_nan.enter, other.enter), vmax(maybe_nan.leave, other.leave)};
}

INLINE real end_of(span inside, mask entering) {
    return vselect(entering, inside.enter, inside.leave);
}

// Whether the end of an overlap of spans is that of this one of them.
INLINE mask is_end_of(span overlap, span part, mask entering) {
    return (entering & at_most(overlap.enter, part.enter)) |
           (opposite(entering) & at_most(part.leave, overlap.leave));
}

// One or two ulps on. An infinity stays as it is.
INLINE real just_after(real t) {
    return vmax(vfma(vabs(t), splat(0x1p-23F), t + 0x1p-126F), t);
}

INLINE real just_before(real t) {
    return -just_after(-t);
}

INLINE crossing first_end(span inside, ray_lanes ray) {
    mask entering = below(ray.tmin, inside.enter);
    real t = end_of(inside, entering);
    return (crossing){
        .hit = at_most(inside.enter, inside.leave) & in_interval(t, ray), .entering = entering, .t = t};
}

// A line against a solid that it enters once at most and leaves once at most.
typedef struct solid_chord {
    span inside;
    mask is_inverted;               // It leaves first, and is inside before that and after it enters.
    vec3 entry_normal, exit_normal; // Outward, and of any length.
} solid_chord;

// For a convex solid whose exit is sought only if the entry is behind: it is the entry of the reversed line.
INLINE crossing entry_or_exit(crossing entry, crossing reversed) {
    return (crossing){entry.hit & (entry.entering | reversed.hit), entry.entering,
                      vselect(entry.entering, entry.t, -reversed.t),
                      vselect3(entry.entering, entry.normal, reversed.normal)};
}

INLINE outcome outcome_of(crossing found, mask supported) {
    mask hit = found.hit & supported;
    return (outcome){.status =
                         vselect(hit, splat(RG_HIT), vselect(supported, splat(RG_MISS), splat(RG_INVALID))),
                     .t = vselect(hit, found.t, vselect(supported, splat(INFINITY), splat(NAN))),
                     .entering = hit & found.entering,
                     .exact = hit,
                     .normal = vselect3(hit, found.normal, splat3((rg_vec3){0})),
                     .u = vselect(hit, found.u, splat(0)),
                     .v = vselect(hit, found.v, splat(0))};
}

INLINE span stretched(span inside, real factor) {
    return (span){inside.enter * factor, inside.leave * factor};
}

// Between two parallel planes. A line that lies in one of them gets NaN from 0 * inf, which `within` ignores.
INLINE span slab(real low, real high, real origin, real direction) {
    real inverse = 1.0F / direction;
    real at_low = (low - origin) * inverse;
    real at_high = (high - origin) * inverse;
    mask falling = sign_set(direction);
    return (span){vselect(falling, at_high, at_low), vselect(falling, at_low, at_high)};
}

INLINE span within(span planes, span inside) {
    return (span){vmax(planes.enter, inside.enter), vmin(planes.leave, inside.leave)};
}

// A line against a ball or a disc about the origin, seen from its closest approach. The textbook discriminant
// subtracts two squares of the distance; this one subtracts squares of the radius, and loses nothing far
// away.
typedef struct chord {
    real middle, half; // In t. The half is NaN if the line passes by.
    vec3 closest;
} chord;

INLINE chord ball_chord(vec3 origin, vec3 direction, real inverse_length2, real radius2) {
    real middle = -dot(origin, direction) * inverse_length2;
    vec3 closest = along(origin, direction, middle);
    real room =
        vfma(-closest.z, closest.z, vfma(-closest.y, closest.y, vfma(-closest.x, closest.x, radius2)));
    return (chord){middle, vsqrt(room * inverse_length2), closest};
}

INLINE span chord_span(chord c) {
    return (span){c.middle - c.half, c.middle + c.half};
}

INLINE vec3 chord_end(chord c, vec3 direction, mask entering) {
    return along(c.closest, direction, vselect(entering, -c.half, c.half));
}

// The way from a point that is in the shape's unit to one that is not, in that unit. Scaling by a power of
// two adds no rounding, and keeps squares from overflowing or vanishing.
INLINE vec3 from_scaled(const rg_shape *shape, rg_vec3 scaled, vec3 point) {
    return along(negated(splat3(scaled)), point, splat(shape->prepared.per_unit));
}

// The span of a box grown by a margin, widened by the rounding of its own ends.
INLINE span grown_box_span(rg_vec3 lower, rg_vec3 upper, float margin, vec3 origin, vec3 direction) {
    span inside = {splat(-INFINITY), splat(INFINITY)};
    inside = within(slab(splat(lower.x - margin), splat(upper.x + margin), origin.x, direction.x), inside);
    inside = within(slab(splat(lower.y - margin), splat(upper.y + margin), origin.y, direction.y), inside);
    inside = within(slab(splat(lower.z - margin), splat(upper.z + margin), origin.z, direction.z), inside);
    return (span){inside.enter * (1.0F - with_sign_of(splat(0x1p-22F), inside.enter)),
                  inside.leave * (1.0F + with_sign_of(splat(0x1p-22F), inside.leave))};
}

// Twice the rounding of a point in this box, for a shape whose points are not measured from an anchor of its
// own.
INLINE float rounding_within(rg_vec3 lower, rg_vec3 upper) {
    vec3 size = {vmax(vabs(splat(lower.x)), vabs(splat(upper.x))),
                 vmax(vabs(splat(lower.y)), vabs(splat(upper.y))),
                 vmax(vabs(splat(lower.z)), vabs(splat(upper.z)))};
    return 0x1p-22F * in_lane(vmax(size.x, vmax(size.y, size.z)), 0);
}

INLINE real ball_value(vec3 point, real radius) {
    return vsqrt(dot(point, point)) - radius;
}

// How far a point is beyond the box from (0, 0, 0) to the corner, on each axis; and from that, its signed
// distance.
INLINE vec3 gaps_to_box(vec3 point, vec3 corner) {
    vec3 past = minus(point, corner);
    return (vec3){vmax(-point.x, past.x), vmax(-point.y, past.y), vmax(-point.z, past.z)};
}

INLINE real box_value(vec3 gap) {
    vec3 outside = {vmax(gap.x, splat(0)), vmax(gap.y, splat(0)), vmax(gap.z, splat(0))};
    return vsqrt(dot(outside, outside)) + vmin(vmax(gap.x, vmax(gap.y, gap.z)), splat(0));
}

// Like normalised(), for a vector of any length.
INLINE vec3 unit_vector(vec3 v) {
    return normalised(times(v, 1.0F / vmax(largest_component(v), splat(0x1p-126F))));
}

INLINE crossing first_crossing(solid_chord through, ray_lanes ray) {
    span inside = through.inside;
    mask entering =
        through.is_inverted ^ below(ray.tmin, vselect(through.is_inverted, inside.leave, inside.enter));
    real t = end_of(inside, entering);
    return (crossing){(through.is_inverted | at_most(inside.enter, inside.leave)) & in_interval(t, ray),
                      entering, t,
                      unit_vector(vselect3(entering, through.entry_normal, through.exit_normal))};
}

INLINE vec3 each_times(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// A power of two that brings a point within 2^27 of (0, 0, 0), so that no square overflows. From there, a
// shape of size 1 is as good as a point.
INLINE real shrink_if_far(vec3 point) {
    return rough_inverse(vmax(largest_component(point) * 0x1p-26F, splat(1)));
}

#endif
