// The torus about the z axis: the points within the minor radius of a circle. quartic.h solves it.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 6 for the quartic's coefficients and
// their root, which act as a change of the radii, and 3 for t.
//
// Worst error seen: 7.86, for the shape with the numbers -0x1.13177cp-7, -0x1.1c4e18p-2, 0x1.c675cep-11,
// 0x1.ff07aap-4, 0x1.5d1226p-4 and the ray -0x1.8e87a4p-7, -0x1.15e608p-2, 0x1.2ae766p-7, 0x1.8b4cbep-1,
// 0x1.232002p-1, -0x1.fc520cp-17, 0x0p+0, inf.
#include "exact/axial.h"
#include "exact/quartic.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_torus(rg_vec3 centre, float major, float minor) {
    return rg_make_shape(RG_TORUS, &(rg_definition){.torus = {centre, major, minor}});
}

INLINE const char *prepare(rg_shape *shape) {
    float major = shape->as.torus.major;
    float minor = shape->as.torus.minor;
    double outer = (double)major + minor;
    rg_set_box(&shape->prepared, (wide3){0}, (wide3){outer, outer, minor});
    return rg_prepare_torus(&shape->prepared, shape->as.torus.centre, (wide3){0}, major, minor);
}

static wide3 own_axis(const rg_shape *leaf) {
    (void)leaf;
    return (wide3){0, 0, 1};
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    *into = rg_torus_solid(rg_place_point(at, widened(leaf->as.torus.centre)),
                           rg_place_vector(at, own_axis(leaf)), at->scale * leaf->as.torus.major,
                           at->scale * leaf->as.torus.minor + growth);
}

#define SOLID_RECIPE {1, make_solid, own_axis}
#endif

typedef struct staged {
    real t_factor;
    quartic equation;
    resolvent_root resolvent;
    line_pair lines;
} staged;

enum { EARLY_STAGES = 3 };

INLINE void early_stage(const rg_shape *shape, ray_lanes ray, int stage, staged *s) {
    if (stage == 0) {
        axial_ray local = to_own_unit(shape, shape->prepared.axial.scaled_anchor, ray);
        s->t_factor = local.t_factor;
        s->equation = torus_quartic(shape->prepared.axial.scaled_radii, local.origin, local.direction);
    } else if (stage == 1) {
        s->resolvent = solve_resolvent(shape->prepared.axial.scaled_radii, &s->equation);
    } else {
        s->lines = ferrari_lines(&s->equation, s->resolvent);
    }
}

INLINE crossing last_stage(const rg_shape *shape, ray_lanes ray, const staged *s) {
    rg_radii radii = shape->prepared.axial.scaled_radii;
    span_pair both = quartic_spans(radii, &s->equation, s->lines);
    span ahead = select_span(below(ray.tmin, both.first.leave * s->t_factor), both.first, both.second);
    crossing found = first_end(stretched(ahead, s->t_factor), ray);
    axial_ray local = to_own_unit(shape, shape->prepared.axial.scaled_anchor, ray);
    found.normal =
        normalised(from_circle(radii, along(local.origin, local.direction, end_of(ahead, found.entering))));
    return found;
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    staged s;
#pragma GCC unroll 3
    for (int stage = 0; stage < EARLY_STAGES; stage++) {
        early_stage(shape, ray, stage, &s);
    }
    return last_stage(shape, ray, &s);
}

// Inside a tube that overlaps itself, this is less than the distance.
INLINE real value(const rg_shape *shape, vec3 point) {
    return hypotenuse(hypotenuse(point.x, point.y) - shape->as.torus.major, point.z) - shape->as.torus.minor;
}

// The value curves downward only round the hole, and by at most the inverse of the distance from the axis.
INLINE real convex_reach(const rg_shape *shape, vec3 point) {
    (void)shape;
    return hypotenuse(point.x, point.y) * 0.5F;
}

#define SHAPE torus
#define IS_CONCAVE 1
#define IS_STAGED 1
#define HAS_VALUE 1
#include "queries/shape_template.h"
