// What the shapes' entries are made with.
#ifndef CATALOGUE_SHAPES_COMMON_H
#define CATALOGUE_SHAPES_COMMON_H

#include "catalogue/catalogue.h"
#include "catalogue/textbook/roots.h"
#include "catalogue/textbook/values.h"

// Every instruction set draws the same points.
#define DEFINE_DRAW_POINTS(point_on)                                                                         \
    WIDEST_VECTORS static void draw_points(const shape_info *s, rng *d, bool on_edge,                        \
                                           surface_point *points) {                                          \
        *points = point_on(s, d, on_edge);                                                                   \
    }

static inline void set_axis(shape_info *s, v3 axis) {
    s->axes[2] = v3_unit(axis);
    s->axes[0] = v3_across(s->axes[2]);
    s->axes[1] = v3_cross(s->axes[2], s->axes[0]);
}

static inline rg_vec3 draft_point(const draft *plan, double x, double y, double z) {
    return v3_rounded(
        v3_along(v3_along(v3_along(plan->centre, plan->axes[0], x), plan->axes[1], y), plan->axes[2], z));
}

static inline rg_vec3 draft_vector(const draft *plan, double x, double y, double z) {
    return v3_rounded(v3_along(v3_along(v3_scaled(plan->axes[0], x), plan->axes[1], y), plan->axes[2], z));
}

static inline v3 in_own_axes(const shape_info *s, v3 v) {
    return (v3){v3_dot(v, s->axes[0]), v3_dot(v, s->axes[1]), v3_dot(v, s->axes[2])};
}

// The first axis runs along one vector, and the second toward the other.
static inline void set_axes_along(shape_info *s, v3 first, v3 second) {
    s->axes[0] = v3_unit(first);
    v3 normal = v3_cross(first, second);
    s->axes[2] = v3_length(normal) > 0 ? v3_unit(normal) : v3_across(s->axes[0]);
    s->axes[1] = v3_cross(s->axes[2], s->axes[0]);
}

// The second side of a block, a plate or a rod whose third is the draft's ratio.
static inline double second_ratio(const draft *plan, rng *d) {
    return one_in(d, 2) ? plan->ratio : fmax(plan->tidy ? 0.5 : uniform(d, 0.25, 1), plan->least);
}

// Normals and axes are given at unit length as often as not.
static inline rg_vec3 draft_direction(const draft *plan, rng *d) {
    if (plan->degenerate) {
        return v3_rounded(v3_scaled(plan->axes[2], one_in(d, 4) ? any_magnitude(d, 16, 0x1p24)
                                                                : any_magnitude(d, 0x1p-24, 0.0625)));
    }
    return v3_rounded(v3_scaled(plan->axes[2], one_in(d, 2) ? 1 : any_magnitude(d, 0.125, 8)));
}

static inline bool has_odd_length(rg_vec3 direction) {
    double length = v3_length(v3_from(direction));
    return length < 0.1 || length > 10;
}

// The share of the most rounding that a shape has room for. A degenerate one takes all of it, or next to
// none.
static inline double degenerate_rounding(rng *d) {
    return one_in(d, 4) ? any_magnitude(d, 0x1p-26, 0x1p-8) : 1;
}

SPACE_OP surface_point point_on_side(double radius, double half_length, rng *d) {
    w3 normal = circle_points(d);
    w3 on_axis = {.z = uniforms(d, -half_length, half_length)};
    return (surface_point){w3_along(on_axis, normal, spread(radius)), normal, on_axis};
}

// The sharp shape within a rounded one.
static inline shape_info core_of(const shape_info *s, double rounding) {
    shape_info core = *s;
    core.half = v3_sub(s->half, (v3){rounding, rounding, rounding});
    return core;
}

SPACE_OP surface_point moved_out(surface_point on_core, double rounding) {
    on_core.point = w3_along(on_core.point, on_core.normal, spread(rounding));
    return on_core;
}

#endif
