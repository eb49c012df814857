// Where a line is inside a solid, from `enter` up to but not at `leave`, and the normals at those ends.
#ifndef RG_SPANS_H
#define RG_SPANS_H

#include "axial.h"
#include "tape.h"
#include "values.h"

INLINE span nowhere(void) {
    return (span){splat(INFINITY), splat(-INFINITY)};
}

INLINE span unless_empty(span inside) {
    mask some = below(inside.enter, inside.leave);
    return (span){choose(some, inside.enter, splat(INFINITY)), choose(some, inside.leave, splat(-INFINITY))};
}

// One or two ulps on. An infinity stays as it is.
INLINE real just_after(real t) {
    return greater(fused(magnitude(t), splat(0x1p-23F), t + 0x1p-126F), t);
}

// A wall that is thinner than an ulp of t is still a wall.
INLINE span with_thickness(span planes) {
    mask collapsed = at_most(planes.leave, planes.enter);
    return (span){planes.enter, choose(collapsed, just_after(planes.enter), planes.leave)};
}

// A line in one of the planes is inside if it is the lower one, as a point on a wall between two parts must
// be in just one of them. Then 0 * inf gives no NaN that could tell the two apart.
INLINE span half_open_slab(real to_low, real to_high, real rate) {
    real inverse = 1.0F / rate;
    mask level = at_most(splat(INFINITY), magnitude(inverse));
    mask inside = at_most(to_low, splat(0)) & below(splat(0), to_high);
    mask falling = sign_set(rate);
    span planes = with_thickness(
        (span){choose(falling, to_high, to_low) * inverse, choose(falling, to_low, to_high) * inverse});
    real endless = choose(inside, splat(INFINITY), splat(-INFINITY));
    return (span){choose(level, -endless, planes.enter), choose(level, endless, planes.leave)};
}

INLINE span box_slab(const solid *s, const ray_lanes *ray, int axis) {
    real origin = axis == 0 ? ray->origin.x : axis == 1 ? ray->origin.y : ray->origin.z;
    real rate = axis == 0 ? ray->direction.x : axis == 1 ? ray->direction.y : ray->direction.z;
    return half_open_slab((float)axis_of(widened(s->from), axis) - origin,
                          (float)axis_of(widened(s->to), axis) - origin, rate);
}

// A half-space is a slab with one end at infinity, on the side that keeps its axis pointing as a box's would.
INLINE span caps_span(const solid *s, const ray_lanes *ray) {
    vec3 axis = splat3(s->axis);
    real to_from = dot(minus(splat3(s->from), ray->origin), axis);
    if (s->form == HALF_SPACE) {
        return half_open_slab(s->outside_is_ahead ? splat(-INFINITY) : to_from,
                              s->outside_is_ahead ? to_from : splat(INFINITY), dot(ray->direction, axis));
    }
    return half_open_slab(to_from, dot(minus(splat3(s->to), ray->origin), axis), dot(ray->direction, axis));
}

INLINE chord solid_ball(const solid *s, const ray_lanes *ray) {
    return ball_chord(from_scaled(&s->round, 0, ray->origin), ray->direction,
                      1.0F / dot(ray->direction, ray->direction), splat(s->round.prepared.scaled_radius2));
}

INLINE span ball_span(const solid *s, const ray_lanes *ray) {
    return stretched(chord_span(solid_ball(s, ray)), splat(s->round.prepared.unit));
}

INLINE span tube_span(const solid *s, const ray_lanes *ray) {
    axial_ray local = to_axial(&s->round, *ray);
    return stretched(chord_span(tube_chord(&s->round, local)), local.t_factor);
}

// Of a solid with no pieces, for a ray in its axes. It may be NaN.
static span piece_span(const solid *s, const ray_lanes *ray) {
    switch (s->form) {
    case BALL:
        return ball_span(s, ray);
    case HALF_SPACE:
        return caps_span(s, ray);
    case BOX:
        return within(box_slab(s, ray, 0), within(box_slab(s, ray, 1), box_slab(s, ray, 2)));
    case TUBE:
        return tube_span(s, ray);
    case CAPPED_TUBE:
        return within(caps_span(s, ray), tube_span(s, ray));
    default:
        return nowhere();
    }
}

// From the nearest point of a rounded solid's core to the ray's point at t, in about radii. `bending` is how
// much of the direction lies across the surface's curvature there.
INLINE vec3 from_core(const solid *s, const ray_lanes *ray, real t, real *bending) {
    vec3 p = along(minus(ray->origin, splat3(s->from)), ray->direction, t);
    vec3 extent = minus(splat3(s->to), splat3(s->from));
    vec3 d = ray->direction;
    vec3 out;
    if (s->form == CAPSULE) {
        vec3 axis = splat3(s->axis);
        real height = dot(p, axis);
        real clamped = clamp(height, splat(0), dot(extent, axis));
        // Rounding must not leave a tilt along the side, where the normal is allowed little.
        vec3 across = along(p, axis, -height);
        out = along(along(across, axis, -dot(across, axis)), axis, height - clamped);
        d = choose3(below(splat(0), magnitude(height - clamped)), d, along(d, axis, -dot(d, axis)));
    } else {
        out = minus(p, (vec3){clamp(p.x, splat(0), extent.x), clamp(p.y, splat(0), extent.y),
                              clamp(p.z, splat(0), extent.z)});
        d = (vec3){choose(below(splat(0), magnitude(out.x)), d.x, splat(0)),
                   choose(below(splat(0), magnitude(out.y)), d.y, splat(0)),
                   choose(below(splat(0), magnitude(out.z)), d.z, splat(0))};
    }
    *bending = root(dot(d, d));
    return times(out, splat(s->round.prepared.per_unit));
}

// Where rounding lets a grazing ray past one piece and into the next, it seems to enter while it moves away,
// or to leave while it comes closer. It has then only touched.
INLINE mask faces_properly(const solid *s, const ray_lanes *ray, real t, float sign) {
    real bending;
    vec3 out = from_core(s, ray, t, &bending);
    vec3 near = minus(ray->origin, splat3(s->from));
    vec3 far = minus(ray->origin, splat3(s->to));
    real rounding = 0x1p-22F * root(greater(dot(near, near), dot(far, far))) * s->round.prepared.per_unit;
    real slack = fused(rounding, bending, 0x1p-22F * root(dot(ray->direction, ray->direction)));
    return opposite(below(slack, sign * dot(out, ray->direction)));
}

INLINE ray_lanes ray_in_axes(const solid *s, const ray_lanes *ray) {
    return (ray_lanes){.origin = turned(&s->turn, ray->origin),
                       .direction = turned(&s->turn, ray->direction)};
}

static span solid_span(const solid *s, const ray_lanes *given) {
    ray_lanes ray = ray_in_axes(s, given);
    if (s->form < CAPSULE) {
        return unless_empty(piece_span(s, &ray));
    }
    span hull = nowhere();
    for (int i = 1; i <= s->piece_count; i++) {
        span piece = unless_empty(piece_span(&s[i], &ray));
        hull = (span){lesser(piece.enter, hull.enter), greater(piece.leave, hull.leave)};
    }
    mask proper = faces_properly(s, &ray, hull.enter, 1) & faces_properly(s, &ray, hull.leave, -1);
    return (span){choose(proper, hull.enter, splat(INFINITY)), choose(proper, hull.leave, splat(-INFINITY))};
}

INLINE mask is_end_of(span inside, span part, mask entering) {
    return (entering & at_most(inside.enter, part.enter)) |
           (opposite(entering) & at_most(part.leave, inside.leave));
}

INLINE vec3 face_normal(vec3 axis, vec3 direction, mask entering) {
    real rate = dot(direction, axis);
    return times(axis, with_sign_of(splat(1), choose(entering, -rate, rate)));
}

// The solid's own outward normal where the ray enters or leaves it.
static vec3 solid_normal(const solid *s, const ray_lanes *given, mask entering) {
    ray_lanes ray = ray_in_axes(s, given);
    span inside = solid_span(s, given);
    vec3 normal = face_normal(splat3(s->axis), ray.direction, entering);
    if (s->form == BALL) {
        normal = chord_end(solid_ball(s, &ray), ray.direction, entering);
    } else if (s->form == BOX) {
        for (int axis = 0; axis < 3; axis++) {
            vec3 face = face_normal(splat3(unit_along(axis)), ray.direction, entering);
            normal = choose3(is_end_of(inside, box_slab(s, &ray, axis), entering), face, normal);
        }
    } else if (s->form == TUBE || s->form == CAPPED_TUBE) {
        axial_ray local = to_axial(&s->round, ray);
        vec3 side = normal_from_frame(&s->round, tube_end(tube_chord(&s->round, local), local, entering));
        normal = choose3(is_end_of(inside, tube_span(s, &ray), entering), side, normal);
    } else if (s->form >= CAPSULE) {
        real unused;
        normal = from_core(s, &ray, choose(entering, inside.enter, inside.leave), &unused);
    }
    return normalised(turned_back(&s->turn, normal));
}

#endif
