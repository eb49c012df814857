// The capsule: the union of a capped cylinder and two balls. It is convex, so its span is the hull of theirs.
// A ray that rounding lets past a ball on its way in still meets the cylinder's cap at the seam.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, 2 for the
// length, up to 6 for a ball's chord or 4 for the tube's, and 2 for t.
//
// Worst error seen: 5.26, for the shape with the numbers 0x1.661694p-4, 0x1.72d87p-3, 0x1.57b3d6p-5,
// 0x1.a96d6ap-4, 0x1.2ee332p-3, 0x1.89cf02p-5, 0x1.872dccp-5 and the ray 0x1.a81e0ep-2, 0x1.4f358p-2,
// -0x1.011494p-8, -0x1.959084p+0, -0x1.6b14f2p-1, 0x1.8131b4p-3, 0x0p+0, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_capsule(rg_vec3 a, rg_vec3 b, float radius) {
    return rg_make_shape(RG_CAPSULE, &(rg_definition){.capsule = {a, b, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = rg_difference(shape->as.capsule.b, shape->as.capsule.a);
    float radius = shape->as.capsule.radius;
    rg_set_box(&shape->prepared, axis, (wide3){radius, radius, radius});
    const char *problem = rg_check_points(&shape->as.capsule.b, 1);
    return problem ? problem : rg_prepare_round(&shape->prepared, shape->as.capsule.a, axis, radius);
}

static wide3 own_axis(const rg_shape *leaf) {
    return rg_difference(leaf->as.capsule.b, leaf->as.capsule.a);
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    wide3 a = rg_place_point(at, widened(leaf->as.capsule.a));
    wide3 b = rg_place_point(at, widened(leaf->as.capsule.b));
    wide3 axis = rg_place_vector(at, own_axis(leaf));
    double radius = at->scale * leaf->as.capsule.radius + growth;
    into[1] = rg_tube_solid(CAPPED_TUBE, a, b, axis, radius);
    into[2] = rg_ball_solid(a, radius);
    into[3] = rg_ball_solid(b, radius);
    *into = rg_between_planes(into[1].form == NOTHING ? NOTHING : CAPSULE, a, b, axis);
    into->piece_count = 3;
    into->per_rounding = (float)(1 / radius);
}

#define SOLID_RECIPE {4, make_solid, own_axis}
#endif

typedef struct end_ball {
    real height; // Of its centre on the axis.
    chord chord;
    span inside; // NaN if the ray passes by, which `lesser` and `greater` then ignore.
} end_ball;

INLINE end_ball ball_at(const rg_shape *shape, axial_ray ray, real height) {
    chord through =
        ball_chord((vec3){ray.origin.x, ray.origin.y, ray.origin.z - height}, ray.direction,
                   1.0F / dot(ray.direction, ray.direction), splat(shape->prepared.axial.scaled_radius2));
    return (end_ball){height, through, chord_span(through)};
}

// Replaces `outward` where the ball gave the hit. It can do so by rounding on its inner half, so the normal
// points from the nearest part of the core.
INLINE vec3 outward_from(const rg_shape *shape, const end_ball *b, vec3 direction, real t, mask entering,
                         vec3 outward) {
    vec3 from_core = chord_end(b->chord, direction, entering);
    from_core.z -= clamp(from_core.z, -b->height, shape->prepared.axial.scaled_length - b->height);
    real end = vselect(entering, b->inside.enter, b->inside.leave);
    return vselect3(at_most(end, t) & at_most(t, end), from_core, outward);
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    vec3 d = local.direction;
    real length = splat(shape->prepared.axial.scaled_length);
    end_ball first = ball_at(shape, local, vselect(sign_set(d.z), length, splat(0)));
    end_ball last = ball_at(shape, local, length - first.height);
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
    vec3 axis = splat3(shape->prepared.axial.frame[2]);
    vec3 offset = along(point, axis, -clamp(dot(point, axis), splat(0), splat(shape->prepared.axial.length)));
    return vsqrt(dot(offset, offset)) - shape->as.capsule.radius;
}

#define SHAPE capsule
#define HAS_VALUE 1
#include "queries/shape_template.h"
