// The capsule: the union of a capped cylinder and two balls. It is convex, so its span is the hull of theirs.
// A ray that rounding lets past a ball on its way in still meets the cylinder's cap at the seam.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = rg_difference(shape->as.capsule.b, shape->as.capsule.a);
    float radius = shape->as.capsule.radius;
    rg_set_box(&shape->prepared, axis, (wide3){radius, radius, radius});
    const char *problem = rg_check_points(&shape->as.capsule.b, 1);
    return problem ? problem : rg_prepare_round(&shape->prepared, shape->as.capsule.a, axis, radius);
}
#endif

typedef struct ball {
    real height; // Of its centre on the axis.
    chord chord;
    span inside; // NaN if the ray passes by, which `lesser` and `greater` then ignore.
} ball;

INLINE ball ball_at(const rg_shape *shape, axial_ray ray, real height) {
    chord through =
        ball_chord((vec3){ray.origin.x, ray.origin.y, ray.origin.z - height}, ray.direction,
                   1.0F / dot(ray.direction, ray.direction), splat(shape->prepared.scaled_radius2));
    return (ball){height, through, chord_span(through)};
}

// Replaces `outward` where the ball gave the hit. It can do so by rounding on its inner half, so the normal
// points from the nearest part of the core.
INLINE vec3 outward_from(const rg_shape *shape, const ball *b, vec3 direction, real t, mask entering,
                         vec3 outward) {
    vec3 from_core = chord_end(b->chord, direction, entering);
    from_core.z -= clamp(from_core.z, -b->height, shape->prepared.scaled_length - b->height);
    real end = vselect(entering, b->inside.enter, b->inside.leave);
    return vselect3(at_most(end, t) & at_most(t, end), from_core, outward);
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    vec3 d = local.direction;
    real length = splat(shape->prepared.scaled_length);
    ball first = ball_at(shape, local, vselect(sign_set(d.z), length, splat(0)));
    ball last = ball_at(shape, local, length - first.height);
    chord tube = tube_chord(shape, local);
    span body = within(between_ends(shape, local), chord_span(tube));
    mask meets_body = at_most(body.enter, body.leave);

    // Past the first ball, a ray can enter only while it nears the axis, and likewise for leaving. Anything
    // else is a graze that rounding made, whose normal would face the wrong way.
    real enter = vmin(last.inside.enter, vselect(meets_body, body.enter, splat(INFINITY)));
    real leave = vmax(first.inside.leave, vselect(meets_body, body.leave, splat(-INFINITY)));
    span whole = {vmin(first.inside.enter, vselect(at_most(enter, tube.middle), enter, splat(INFINITY))),
                  vmax(last.inside.leave, vselect(at_most(tube.middle, leave), leave, splat(-INFINITY)))};
    crossing found = first_end(stretched(whole, local.t_factor), ray);

    real t = vselect(found.entering, whole.enter, whole.leave);
    vec3 outward = along(tube.closest, (vec3){d.x, d.y, splat(0)}, t - tube.middle);
    outward = outward_from(shape, &first, d, t, found.entering, outward);
    found.normal = normal_from_frame(shape, outward_from(shape, &last, d, t, found.entering, outward));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    vec3 axis = splat3(shape->prepared.frame[2]);
    vec3 offset = along(point, axis, -clamp(dot(point, axis), splat(0), splat(shape->prepared.length)));
    return vsqrt(dot(offset, offset)) - shape->as.capsule.radius;
}

#define SHAPE capsule
#define HAS_VALUE 1
#include "queries/shape_template.h"
