// Shapes about an axis are solved in their own frame, where the axis is z. The change of frame moves the ray
// by a few u times its distance, which the surface bound allows, and leaves a circle and a slab to solve.
#ifndef RG_AXIAL_H
#define RG_AXIAL_H

#include "crossing.h"

typedef struct axial_ray {
    vec3 origin;    // In the shape's unit.
    vec3 direction; // Of length near 1.
    real t_factor;  // From this ray's t to the given ray's.
} axial_ray;

INLINE vec3 frame_axis(const rg_shape *shape, int which) {
    return splat3(shape->prepared.axial.frame[which]);
}

INLINE vec3 into_frame(const rg_shape *shape, vec3 v) {
    return (vec3){dot(v, frame_axis(shape, 0)), dot(v, frame_axis(shape, 1)), dot(v, frame_axis(shape, 2))};
}

INLINE vec3 out_of_frame(const rg_shape *shape, vec3 v) {
    return along(along(times(frame_axis(shape, 0), v.x), frame_axis(shape, 1), v.y), frame_axis(shape, 2),
                 v.z);
}

INLINE vec3 normal_from_frame(const rg_shape *shape, vec3 v) {
    return normalised(out_of_frame(shape, v));
}

// For a shape whose axes are the world's.
INLINE axial_ray to_own_unit(const rg_shape *shape, rg_vec3 scaled_anchor, ray_lanes ray) {
    real shrink = rough_inverse_root(dot(ray.direction, ray.direction));
    return (axial_ray){from_scaled(shape, scaled_anchor, ray.origin), times(ray.direction, shrink),
                       shrink * shape->prepared.unit};
}

INLINE axial_ray to_axial(const rg_shape *shape, ray_lanes ray) {
    real shrink = rough_inverse_root(dot(ray.direction, ray.direction));
    return (axial_ray){into_frame(shape, from_scaled(shape, shape->prepared.axial.scaled_anchor, ray.origin)),
                       times(into_frame(shape, ray.direction), shrink), shrink * shape->prepared.unit};
}

// Within the radius of the axis. A slope whose square would underflow counts as none: the chord is then the
// whole line or nothing.
INLINE chord axis_chord(axial_ray ray, real radius2) {
    vec3 o = ray.origin;
    vec3 d = ray.direction;
    real slope2 = vfma(d.x, d.x, d.y * d.y);
    mask sloped = below(splat(0x1p-120F), slope2);
    real inverse = 1.0F / vselect(sloped, slope2, splat(0));
    real middle = vselect(sloped, -vfma(o.x, d.x, o.y * d.y) * inverse, splat(0));
    vec3 closest = {vfma(middle, d.x, o.x), vfma(middle, d.y, o.y), splat(0)};
    real room = vfma(-closest.y, closest.y, vfma(-closest.x, closest.x, radius2));
    return (chord){middle, vsqrt(room * inverse), closest};
}

INLINE chord tube_chord(const rg_shape *shape, axial_ray ray) {
    return axis_chord(ray, splat(shape->prepared.axial.scaled_radius2));
}

INLINE vec3 tube_end(chord tube, axial_ray ray, mask entering) {
    return chord_end(tube, (vec3){ray.direction.x, ray.direction.y, splat(0)}, entering);
}

INLINE span between_ends(const rg_shape *shape, axial_ray ray) {
    return slab(splat(0), splat(shape->prepared.axial.scaled_length), ray.origin.z, ray.direction.z);
}

// Of a capped cylinder whose rims are rounded off by this much.
INLINE real cylinder_value(const rg_shape *shape, vec3 point, float rounding) {
    vec3 local = into_frame(shape, point);
    real radial = hypotenuse(local.x, local.y) - (shape->as.cylinder.radius - rounding);
    real axial = vmax(rounding - local.z, local.z - (shape->prepared.axial.length - rounding));
    return hypotenuse(vmax(radial, splat(0)), vmax(axial, splat(0))) + vmin(vmax(radial, axial), splat(0)) -
           rounding;
}

#endif
