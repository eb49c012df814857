#include "common.h"

float textbook_conic(const rg_definition *shape, const rg_ray *ray) {
    rg_vec3 axis = along((rg_vec3){0}, shape->conic.axis, 1 / length(shape->conic.axis));
    rg_vec3 o = minus(ray->origin, shape->conic.vertex);
    float c = shape->conic.curvature;
    float k = shape->conic.conic;
    float oz = dot(o, axis);
    float dz = dot(ray->direction, axis);
    float t[2];
    if (!solve_quadratic(c * (1 + k * dz * dz), 2 * (c * (dot(o, ray->direction) + k * oz * dz) - dz),
                         c * (dot(o, o) + k * oz * oz) - 2 * oz, t)) {
        return INFINITY;
    }
    float nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        rg_vec3 p = along(o, ray->direction, t[i]);
        float z = oz + t[i] * dz;
        bool is_on_sheet =
            (1 + k) * c * z <= 1 && dot(p, p) - z * z <= shape->conic.aperture * shape->conic.aperture;
        nearest = is_on_sheet ? nearer_hit(t[i], nearest, ray) : nearest;
    }
    return nearest;
}

// (1 + k) c^2
static double bend_of(const shape_info *s) {
    return (1.0 + s->shape.as.conic.conic) * s->shape.as.conic.curvature * s->shape.as.conic.curvature;
}

static void describe_conic(shape_info *s) {
    double c = s->shape.as.conic.curvature;
    double radius =
        bend_of(s) > 0 ? fmin(s->shape.as.conic.aperture, 1 / sqrt(bend_of(s))) : s->shape.as.conic.aperture;
    double sag = c * radius * radius / (1 + sqrt(fmax(1 - bend_of(s) * radius * radius, 0)));
    set_axis(s, v3_from(s->shape.as.conic.axis));
    s->centre = v3_along(v3_from(s->shape.as.conic.vertex), s->axes[2], sag / 2);
    s->half = (v3){radius, radius, fabs(sag) / 2};
    s->has_inside = false;
    s->is_degenerate = has_odd_length(s->shape.as.conic.axis);
}

// A sphere's cap, a paraboloid, an ellipsoid's end or a hyperboloid's sheet: shallow, deep or flat. The
// curvature follows from the rim's radius and sag.
static void invent_conic(rg_definition *shape, const draft *plan, rng *d) {
    bool is_deep = one_in(d, 4);
    double radius = plan->half * (is_deep ? fmax(plan->ratio, 0x1p-9) : 1);
    double sag = 2 * plan->half * (is_deep ? 1 : plan->ratio);
    double at_equator = sag > 0 ? fmin(radius * radius / (sag * sag), 0x1p20) : 1;
    const double squashes[] = {fmin(1, at_equator), 0, at_equator * (one_in(d, 4) ? 1 : uniform(d, 0, 1)),
                               -at_equator * (plan->tidy ? 0.5 : 1 - any_magnitude(d, 0x1p-10, 1))};
    double squash = (float)(squashes[one_of(d, 4)] - 1) + 1.0;
    double sign = either_sign(d);
    shape->conic.vertex = draft_point(plan, 0, 0, -sign * sag / 2);
    shape->conic.axis = draft_direction(plan, d);
    shape->conic.curvature =
        one_in(d, 16) ? 0 : (float)(sign * 2 * sag / (radius * radius + squash * sag * sag));
    shape->conic.conic = (float)(squash - 1);
    shape->conic.aperture = (float)(shape->conic.curvature == 0 ? plan->half : radius);
}

SPACE_OP surface_point point_on_conic(const shape_info *s, rng *d, bool on_edge) {
    double c = s->shape.as.conic.curvature;
    bool on_rim = on_edge && !one_in(d, 4);
    wide share = on_edge ? spread(on_rim) : wide_sqrt(uniforms(d, 0, 1));
    wide r = share * s->half.x;
    wide level = wide_sqrt(wide_abs(1 - bend_of(s) * r * r));
    w3 around = circle_points(d);
    w3 point = w3_along(w3_scaled(around, r), w3_axis(2), c * r * r / (1 + level) - copysign(s->half.z, c));
    w3 normal = w3_unit(w3_along(w3_scaled(around, -c * r), w3_axis(2), level));
    w3 outward = w3_unit(w3_along(w3_scaled(around, level), w3_axis(2), c * r));
    return (surface_point){
        point, on_rim ? w3_unit(w3_along(outward, normal, uniforms(d, -2, 2))) : w3_scaled(normal, signs(d)),
        point};
}

DEFINE_DRAW_POINTS(point_on_conic)

static v3 draw_asymptote(const shape_info *s, rng *d) {
    v3 around = one_in(d, 2) ? on_circle(d) : v3_axis(0);
    return v3_unit(v3_along(v3_axis(2), around, sqrt(fmax(-1.0 - s->shape.as.conic.conic, 0))));
}

const shape_entry conic_entry = {
    .stream = 18,
    .standard.conic = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 0.75F, -0.5F, 1},
    .has_edges = true,
    .describe = describe_conic,
    .invent = invent_conic,
    .draw_points = draw_points,
    .draw_asymptote = draw_asymptote,
};
