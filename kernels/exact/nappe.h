// A line against one nappe of a cone, from its apex along the axis of the shape's frame.
//
// Scaled by the cosine across the axis and the sine along it, the side is x^2 + y^2 = z^2, and a change of e
// in those coordinates moves it by e however sharp or flat the cone is. From the closest approach to the
// apex, no term of the quadratic exceeds the square of the root's own distance, so the usual stable formula
// will do.
#ifndef RG_NAPPE_H
#define RG_NAPPE_H

#include "axial.h"

typedef struct nappe_chord {
    span inside;
    mask steep; // The line is nearer to the axis in angle than the side is, and crosses that once.
} nappe_chord;

INLINE vec3 to_45_degrees(const rg_shape *shape, vec3 v) {
    float cosine = shape->prepared.axial.slant.cosine;
    return (vec3){v.x * cosine, v.y * cosine, v.z * shape->prepared.axial.slant.sine};
}

INLINE real cone_dot(vec3 a, vec3 b) {
    return vfma(-a.z, b.z, vfma(a.y, b.y, a.x * b.x));
}

INLINE nappe_chord cross_nappe(const rg_shape *shape, axial_ray ray) {
    // A cone has no size of its own, so each vector gives its own unit.
    vec3 o = to_45_degrees(shape, ray.origin);
    vec3 d = to_45_degrees(shape, ray.direction);
    real per_o = rough_inverse(largest_component(o));
    real per_d = rough_inverse(largest_component(d));
    o = times(o, per_o);
    d = times(d, per_d);
    real middle = -dot(o, d) / dot(d, d);
    vec3 closest = along(o, d, middle);

    real a = cone_dot(d, d);
    real b = cone_dot(closest, d);
    real c = cone_dot(closest, closest);
    mask steep = sign_set(a);
    real discriminant = vfma(b, b, -a * c);
    real q = -b - with_sign_of(vsqrt(vselect(steep, vmax(discriminant, splat(0)), discriminant)), b);
    real far = q / a;
    real near = vselect(at_most(discriminant, splat(0)), far, c / q);
    span roots = select_span(sign_set(b), (span){near, far}, (span){far, near});
    mask falling = sign_set(d.z);
    span inside = {vselect(steep & falling, splat(-INFINITY), middle + roots.enter),
                   vselect(steep & opposite(falling), splat(INFINITY), middle + roots.leave)};
    // This drops the other nappe, and keeps a sharp tip from being drawn out by rounding.
    span ahead = slab(splat(0), splat(INFINITY), ray.origin.z, ray.direction.z);
    return (nappe_chord){within(ahead, stretched(inside, per_d * rough_inverse(per_o))), steep};
}

INLINE vec3 nappe_normal(const rg_shape *shape, axial_ray ray, real t) {
    vec3 point = along(ray.origin, ray.direction, t);
    vec3 across =
        times(unit_vector((vec3){point.x, point.y, splat(0)}), splat(shape->prepared.axial.slant.cosine));
    return normal_from_frame(shape, (vec3){across.x, across.y, splat(-shape->prepared.axial.slant.sine)});
}

// Past 45 degrees, an error along the axis moves the rim by more than itself.
INLINE bool is_flat(const rg_shape *shape) {
    return shape->prepared.axial.slant.sine > shape->prepared.axial.slant.cosine;
}

// Of a cone with a base. Its spans are in the t of the ray that was given.
typedef struct cone_chord {
    span inside, side;
} cone_chord;

// `caps` is the span between the planes of the apex and the base.
INLINE cone_chord cross_cone(const rg_shape *shape, axial_ray ray, span caps) {
    nappe_chord nappe = cross_nappe(shape, ray);
    span side = stretched(nappe.inside, ray.t_factor);
    span inside = within(caps, side);
    if (!is_flat(shape)) {
        return (cone_chord){inside, side};
    }
    // Rounding may hide the order of a steep line's two t, but it meets the cone just if it goes through the
    // base.
    mask falling = sign_set(ray.direction.z);
    real at_base = end_of(caps, falling);
    vec3 point = along(ray.origin, ray.direction, at_base / ray.t_factor);
    mask through_base =
        at_most(vfma(point.x, point.x, point.y * point.y), splat(shape->prepared.axial.scaled_radius2));
    span thinnest =
        select_span(falling, (span){at_base, just_after(at_base)}, (span){just_before(at_base), at_base});
    span if_steep = select_span(through_base, span_hull(inside, thinnest), nowhere());
    return (cone_chord){select_span(nappe.steep, if_steep, inside), side};
}

INLINE vec3 cone_normal(const rg_shape *shape, axial_ray ray, cone_chord through, mask entering) {
    mask base_faces_properly = entering ^ opposite(sign_set(ray.direction.z));
    mask on_base = base_faces_properly & opposite(is_end_of(through.inside, through.side, entering));
    return vselect3(on_base, frame_axis(shape, 2),
                    nappe_normal(shape, ray, end_of(through.inside, entering) / ray.t_factor));
}

#endif
