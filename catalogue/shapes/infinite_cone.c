#include "planes.h"

float textbook_infinite_cone(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 axis = shape->infinite_cone.axis;
    float cosine = cosf(shape->infinite_cone.degrees * (float)(M_PI / 180));
    return cone_side(shape->infinite_cone.apex, axis, cosine * cosine * dot(axis, axis), INFINITY, ray);
}

static inline float infinite_cone_value(const rg_shape *shape, rg_vec3 p) {
    return distance_to_side(shape->prepared.axial.slant, about_axis(shape, p));
}

DEFINE_TEXTBOOK_MARCH(infinite_cone_value)

static void describe_infinite_cone(shape_info *s) {
    describe_plane(s);
    s->is_degenerate |= fabs(s->shape.as.infinite_cone.degrees - 45.0) > 44;
}

// A degenerate one may be nearly a line or a plane.
static void invent_infinite_cone(rg_definition *shape, const draft *plan, rng *d) {
    invent_plane(shape, plan, d);
    double degrees = plan->tidy ? 45 : uniform(d, 2, 88);
    if (plan->degenerate && one_in(d, 2)) {
        degrees = 45 + either_sign(d) * (45 - any_magnitude(d, 1e-4, 1));
    }
    shape->infinite_cone.degrees = (float)degrees;
}

// Its angle's sine and cosine are taken from the shape, since only exactly rounded arithmetic may be used
// here.
SPACE_OP surface_point point_on_infinite_cone(const shape_info *s, rng *d, bool on_edge) {
    rg_slant slant = s->shape.prepared.axial.slant;
    w3 around = circle_points(d);
    w3 side = w3_along(w3_scaled(around, spread(slant.cosine)), w3_axis(2), spread(-slant.sine));
    wide reach = uniforms(d, 0, s->half.x);
    w3 point = w3_scaled(w3_along(w3_scaled(around, spread(slant.sine)), w3_axis(2), spread(slant.cosine)),
                         on_edge ? spread(0) : reach);
    return (surface_point){point,
                           on_edge ? w3_unit(w3_along(side, w3_axis(2), -reach / s->half.x)) : side,
                           {.z = spread(s->half.x)}};
}

DEFINE_DRAW_POINTS(point_on_infinite_cone)

const shape_entry infinite_cone_entry = {
    .stream = 10,
    .standard.infinite_cone = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 30},
    .has_edges = true,
    .has_no_size = true,
    .has_singular_axis = true,
    .has_slant = true,
    .describe = describe_infinite_cone,
    .invent = invent_infinite_cone,
    .draw_points = draw_points,
    .march = march_by_value,
};
