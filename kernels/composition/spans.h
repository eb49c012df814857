// Where a line is inside a solid that has no pieces, from `enter` up to but not at `leave`, and the normals
// at those ends.
#ifndef RG_SPANS_H
#define RG_SPANS_H

#include "exact/nappe.h"
#include "exact/quartic.h"
#include "tape.h"
#include "values.h"

INLINE span unless_empty(span inside) {
    mask some = below(inside.enter, inside.leave);
    return (span){vselect(some, inside.enter, splat(INFINITY)),
                  vselect(some, inside.leave, splat(-INFINITY))};
}

// A wall that is thinner than an ulp of t is still a wall.
INLINE span with_thickness(span planes) {
    mask collapsed = at_most(planes.leave, planes.enter);
    return (span){planes.enter, vselect(collapsed, just_after(planes.enter), planes.leave)};
}

// A line in one of the planes is inside if it is the lower one, as a point on a wall between two parts must
// be in just one of them. Then 0 * inf gives no NaN that could tell the two apart.
INLINE span half_open_slab(real to_low, real to_high, real rate) {
    real inverse = 1.0F / rate;
    mask level = at_most(splat(INFINITY), vabs(inverse));
    mask inside = at_most(to_low, splat(0)) & below(splat(0), to_high);
    mask falling = sign_set(rate);
    span planes = with_thickness(
        (span){vselect(falling, to_high, to_low) * inverse, vselect(falling, to_low, to_high) * inverse});
    real endless = vselect(inside, splat(INFINITY), splat(-INFINITY));
    return (span){vselect(level, -endless, planes.enter), vselect(level, endless, planes.leave)};
}

INLINE vec3 way_to(const fine_point *p, const ray_lanes *ray) {
    vec3 roughly = minus(splat3(p->rounded), ray->origin);
    return (vec3){roughly.x + p->rest.x, roughly.y + p->rest.y, roughly.z + p->rest.z};
}

INLINE real lanes_along(vec3 v, int axis) {
    if (axis == 0) {
        return v.x;
    }
    return axis == 1 ? v.y : v.z;
}

INLINE span box_slab(const solid *s, const ray_lanes *ray, int axis) {
    return half_open_slab(lanes_along(way_to(&s->from, ray), axis), lanes_along(way_to(&s->to, ray), axis),
                          lanes_along(ray->direction, axis));
}

// A half-space is a slab with one end at infinity, on the side that keeps its axis pointing as a box's would.
INLINE span caps_span(const solid *s, const ray_lanes *ray) {
    vec3 axis = splat3(s->axis);
    real to_from = dot(way_to(&s->from, ray), axis);
    if (s->form == HALF_SPACE) {
        return half_open_slab(s->outside_is_ahead ? splat(-INFINITY) : to_from,
                              s->outside_is_ahead ? to_from : splat(INFINITY), dot(ray->direction, axis));
    }
    return half_open_slab(to_from, dot(way_to(&s->to, ray), axis), dot(ray->direction, axis));
}

INLINE chord solid_ball(const solid *s, const ray_lanes *ray, rg_vec3 rest) {
    return ball_chord(
        minus(from_scaled(&s->round, s->round.prepared.axial.scaled_anchor, ray->origin), splat3(rest)),
        ray->direction, 1.0F / dot(ray->direction, ray->direction),
        splat(s->round.prepared.axial.scaled_radius2));
}

INLINE span ball_span(const solid *s, const ray_lanes *ray, rg_vec3 rest) {
    return stretched(chord_span(solid_ball(s, ray, rest)), splat(s->round.prepared.unit));
}

INLINE axial_ray about_round(const solid *s, const ray_lanes *ray) {
    axial_ray local = to_axial(&s->round, *ray);
    local.origin = minus(local.origin, splat3(s->round_rest));
    return local;
}

INLINE span tube_span(const solid *s, const ray_lanes *ray) {
    axial_ray local = about_round(s, ray);
    return stretched(chord_span(tube_chord(&s->round, local)), local.t_factor);
}

// The base is placed apart from the side, and on a flat cone the rounding between them would draw out the
// rim.
static __attribute__((noinline)) cone_chord solid_cone(const solid *s, const ray_lanes *ray) {
    cone_chord through = cross_cone(&s->round, about_round(s, ray), caps_span(s, ray));
    if (is_flat(&s->round)) {
        through.inside = within(unless_empty(tube_span(s, ray)), through.inside);
    }
    return through;
}

static __attribute__((noinline)) span_pair solid_torus(const solid *s, const ray_lanes *ray) {
    if (s->form == NOTHING) {
        return (span_pair){nowhere(), nowhere()};
    }
    axial_ray local = about_round(s, ray);
    span_pair both = torus_spans(s->round.prepared.axial.scaled_radii, local.origin, local.direction);
    return (span_pair){unless_empty(stretched(both.first, local.t_factor)),
                       unless_empty(stretched(both.second, local.t_factor))};
}

static solid_chord whole_shape_chord(const solid *s, const ray_lanes *ray) {
    ray_lanes own = {times(way_to(&s->from, ray), splat(-1 / s->scale)), ray->direction};
    solid_chord through = LEAVES[s->round.kind]->chord(&s->round, &own);
    through.inside = stretched(through.inside, splat(s->scale));
    return through;
}

static span_pair whole_shape_spans(const solid *s, const ray_lanes *ray) {
    solid_chord through = whole_shape_chord(s, ray);
    span inside = through.inside;
    span one = select_span(at_most(inside.enter, inside.leave), with_thickness(inside), nowhere());
    // The gap between two spans keeps some thickness too.
    span gap = with_thickness((span){inside.leave, inside.enter});
    return (span_pair){
        unless_empty(select_span(through.is_inverted, (span){splat(-INFINITY), gap.enter}, one)),
        unless_empty(select_span(through.is_inverted, (span){gap.leave, splat(INFINITY)}, nowhere()))};
}

// Kept apart, so that the commoner forms do not pay for its stack frame. A torus gives the hull of its two.
static __attribute__((noinline)) span rarer_span(const solid *s, const ray_lanes *ray) {
    switch (s->form) {
    case NAPPE: {
        axial_ray local = about_round(s, ray);
        return stretched(cross_nappe(&s->round, local).inside, local.t_factor);
    }
    case CONE:
        return solid_cone(s, ray).inside;
    case WHOLE_SHAPE:
        return whole_shape_spans(s, ray).first;
    case TORUS: {
        span_pair both = solid_torus(s, ray);
        return span_hull(both.first, both.second);
    }
    default:
        return nowhere();
    }
}

// For a ray in the solid's axes. It may be NaN. Only a piece's centre has a rest, so a leaf can pass zero.
INLINE span inlined_span(const solid *s, const ray_lanes *ray, rg_vec3 centre_rest) {
    switch (s->form) {
    case BALL:
        return ball_span(s, ray, centre_rest);
    case HALF_SPACE:
        return caps_span(s, ray);
    case BOX:
        return within(box_slab(s, ray, 0), within(box_slab(s, ray, 1), box_slab(s, ray, 2)));
    case TUBE:
        return tube_span(s, ray);
    case CAPPED_TUBE:
        return within(caps_span(s, ray), tube_span(s, ray));
    default:
        return rarer_span(s, ray);
    }
}

static span piece_span(const solid *s, const ray_lanes *ray) {
    return inlined_span(s, ray, s->round_rest);
}

INLINE vec3 face_normal(vec3 axis, vec3 direction, mask entering) {
    real rate = dot(direction, axis);
    return times(axis, with_sign_of(splat(1), vselect(entering, -rate, rate)));
}

// The outward normal, of a length near 1, where the ray enters or leaves at t.
static vec3 piece_normal(const solid *s, const ray_lanes *ray, real t, mask entering) {
    vec3 normal = face_normal(splat3(s->axis), ray->direction, entering);
    if (s->form == BALL) {
        return chord_end(solid_ball(s, ray, s->round_rest), ray->direction, entering);
    }
    if (s->form == WHOLE_SHAPE) {
        solid_chord through = whole_shape_chord(s, ray);
        return unit_vector(vselect3(entering, through.entry_normal, through.exit_normal));
    }
    if (s->form == BOX) {
        span inside = piece_span(s, ray);
        for (int axis = 0; axis < 3; axis++) {
            vec3 face = face_normal(splat3(unit_along(axis)), ray->direction, entering);
            normal = vselect3(is_end_of(inside, box_slab(s, ray, axis), entering), face, normal);
        }
        return normal;
    }
    axial_ray local = about_round(s, ray);
    switch (s->form) {
    case TUBE:
    case CAPPED_TUBE: {
        vec3 side = normal_from_frame(&s->round, tube_end(tube_chord(&s->round, local), local, entering));
        return vselect3(is_end_of(piece_span(s, ray), tube_span(s, ray), entering), side, normal);
    }
    case NAPPE:
        return nappe_normal(&s->round, local, t / local.t_factor);
    case CONE:
        return cone_normal(&s->round, local, solid_cone(s, ray), entering);
    case TORUS:
        return normal_from_frame(&s->round,
                                 from_circle(s->round.prepared.axial.scaled_radii,
                                             along(local.origin, local.direction, t / local.t_factor)));
    default:
        return normal;
    }
}

#endif
