// The span and the normals of a solid that is the points near a core. It is convex, so its span is the hull
// of its pieces' spans. Where two faces are tangent, rounding lifts either above the other over a wide band,
// so each piece is cut by the simpler ones: a flat face then coincides with its like right up to the seam.
#ifndef RG_ROUNDED_SPANS_H
#define RG_ROUNDED_SPANS_H

#include "spans.h"

INLINE span overlap_of(span a, span b) {
    return unless_empty(within(a, b));
}

INLINE span nonempty_piece(const solid *s, const ray_lanes *ray) {
    return unless_empty(piece_span(s, ray));
}

// The hull of where the line is over a face of the core, within the sharp solid.
static span over_faces(const solid *s, const ray_lanes *ray, span sharp) {
    if (s->form == ROUNDED_CYLINDER) {
        span over_caps = s->core_radius > 0 ? overlap_of(sharp, tube_span(s, ray)) : nowhere();
        return span_hull(over_caps, overlap_of(sharp, caps_span(s, ray)));
    }
    span x = within(box_slab(s, ray, 0), sharp);
    span y = within(box_slab(s, ray, 1), sharp);
    span z = within(box_slab(s, ray, 2), sharp);
    return span_hull(overlap_of(x, y), span_hull(overlap_of(y, z), overlap_of(z, x)));
}

static span at_edges_and_corners(const solid *s, const ray_lanes *ray, span sharp) {
    span hull = nowhere();
    span tubes[12];
    for (int axis = 0; axis < 3; axis++) {
        span along_edge = box_slab(s, ray, axis);
        for (int edge = 4 * axis; edge < 4 * axis + 4; edge++) {
            tubes[edge] = overlap_of(sharp, piece_span(&s[FIRST_EDGE + edge], ray));
            hull = span_hull(overlap_of(along_edge, tubes[edge]), hull);
        }
    }
    for (int corner = 0; corner < 8; corner++) {
        span in_tubes = within(tubes[edge_through(corner, 0)],
                               within(tubes[edge_through(corner, 1)], tubes[edge_through(corner, 2)]));
        if (any(below(in_tubes.enter, in_tubes.leave))) {
            hull = span_hull(overlap_of(in_tubes, piece_span(&s[FIRST_CORNER + corner], ray)), hull);
        }
    }
    return hull;
}

INLINE span at_rims(const solid *s, const ray_lanes *ray, span sharp) {
    return span_hull(overlap_of(sharp, piece_span(&s[FIRST_RIM], ray)),
                     overlap_of(sharp, piece_span(&s[FIRST_RIM + 1], ray)));
}

INLINE real unless_zero(real x, real value) {
    return vselect(below(splat(0), vabs(x)), value, splat(0));
}

// From the nearest point of the core to the ray's point at t, in radii. `bending` is how much of the
// direction lies across the surface's curvature there.
INLINE vec3 from_core(const solid *s, const ray_lanes *ray, real t, real *bending) {
    vec3 d = ray->direction;
    vec3 past_from = along(negated(way_to(&s->from, ray)), d, t);
    vec3 extent = minus(minus(splat3(s->to.rounded), splat3(s->from.rounded)),
                        minus(splat3(s->from.rest), splat3(s->to.rest)));
    vec3 out;
    if (s->form == ROUNDED_BOX) {
        out = minus(past_from,
                    (vec3){clamp(past_from.x, splat(0), extent.x), clamp(past_from.y, splat(0), extent.y),
                           clamp(past_from.z, splat(0), extent.z)});
        d = (vec3){unless_zero(out.x, d.x), unless_zero(out.y, d.y), unless_zero(out.z, d.z)};
    } else {
        vec3 axis = splat3(s->axis);
        real height = dot(past_from, axis);
        real beyond = height - clamp(height, splat(0), dot(extent, axis));
        // Rounding must not leave a tilt along the side, where the normal is allowed little.
        vec3 across = along(past_from, axis, -height);
        across = along(across, axis, -dot(across, axis));
        real share = s->core_radius > 0 ? vmax(1.0F - s->core_radius / vsqrt(dot(across, across)), splat(0))
                                        : splat(1);
        out = along(times(across, share), axis, beyond);
        real rise = dot(d, axis);
        d = along(times(along(d, axis, -rise), unless_zero(share, splat(1))), axis,
                  unless_zero(beyond, rise));
    }
    *bending = vsqrt(dot(d, d));
    return times(out, splat(s->per_rounding));
}

// Whether the ray nears the core at t, for a sign of 1, or leaves it, for -1; as far as rounding can tell.
INLINE mask faces_properly(const solid *s, const ray_lanes *ray, real t, float sign) {
    real bending;
    vec3 out = from_core(s, ray, t, &bending);
    vec3 near = way_to(&s->from, ray);
    vec3 far = way_to(&s->to, ray);
    real rounding =
        0x1p-22F * (vsqrt(vmax(dot(near, near), dot(far, far))) + s->core_radius) * s->per_rounding;
    real slack = vfma(rounding, bending, 0x1p-22F * vsqrt(dot(ray->direction, ray->direction)));
    return opposite(below(slack, sign * dot(out, ray->direction)));
}

// Where rounding lets a grazing ray past one piece and into the next, it seems to enter while it moves away,
// or to leave while it comes closer. That end is moved out to the closest approach, since the other may be on
// a face that coincides with another part's. NaN if there is none before `outermost`: the ray has only
// touched.
static real proper_end(const solid *s, const ray_lanes *ray, real t, real outermost, float sign,
                       mask curved) {
    mask wrong = curved & opposite(faces_properly(s, ray, t, sign));
    if (!any(wrong)) {
        return t;
    }
    real proper = vselect(faces_properly(s, ray, outermost, sign), outermost, splat(NAN));
    for (real improper = t;;) {
        real middle = proper * 0.5F + improper * 0.5F;
        mask wide = wrong & below(sign * proper, sign * middle) & below(sign * middle, sign * improper);
        if (!any(wide)) {
            return vselect(wrong, proper, t);
        }
        mask is_proper = faces_properly(s, ray, middle, sign);
        proper = vselect(wide & is_proper, middle, proper);
        improper = vselect(wide & opposite(is_proper), middle, improper);
    }
}

INLINE span capsule_span(const solid *s, const ray_lanes *ray) {
    span hull = nonempty_piece(&s[1], ray);
    hull = span_hull(unless_empty(ball_span(&s[2], ray, s[2].round_rest)), hull);
    hull = span_hull(unless_empty(ball_span(&s[3], ray, s[3].round_rest)), hull);
    return select_span(faces_properly(s, ray, hull.enter, 1) & faces_properly(s, ray, hull.leave, -1), hull,
                       nowhere());
}

static span rounded_span(const solid *s, const ray_lanes *ray) {
    if (s->form == CAPSULE) {
        return capsule_span(s, ray);
    }
    span sharp = nonempty_piece(&s[SHARP_PIECE], ray);
    if (!any(below(sharp.enter, sharp.leave))) {
        return sharp;
    }
    span hull = over_faces(s, ray, sharp);
    mask enters_curved = below(sharp.enter, hull.enter);
    mask leaves_curved = below(hull.leave, sharp.leave);
    if (!any(enters_curved | leaves_curved)) {
        return hull;
    }
    hull = span_hull(s->form == ROUNDED_BOX ? at_edges_and_corners(s, ray, sharp) : at_rims(s, ray, sharp),
                     hull);
    mask meets = below(hull.enter, hull.leave);
    return unless_empty((span){proper_end(s, ray, hull.enter, sharp.enter, 1, meets & enters_curved),
                               proper_end(s, ray, hull.leave, sharp.leave, -1, meets & leaves_curved)});
}

// The point cannot tell which face of a thin solid it is on, so there the sharp one says.
static vec3 rounded_normal(const solid *s, const ray_lanes *ray, mask entering) {
    real t = end_of(rounded_span(s, ray), entering);
    real unused;
    vec3 normal = unit_vector(from_core(s, ray, t, &unused));
    if (s->form == CAPSULE) {
        return normal;
    }
    span sharp = piece_span(&s[SHARP_PIECE], ray);
    return vselect3(is_end_of(over_faces(s, ray, unless_empty(sharp)), sharp, entering),
                    piece_normal(&s[SHARP_PIECE], ray, t, entering), normal);
}

#endif
