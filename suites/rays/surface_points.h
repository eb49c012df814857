// Random places on each shape's surface.
#ifndef SUITES_RAYS_SURFACE_POINTS_H
#define SUITES_RAYS_SURFACE_POINTS_H

#include "suites/scenes/shape_info.h"

typedef struct surface_point {
    w3 point;
    w3 normal; // Outward. At an edge or corner, any direction between those of its faces.
    w3 inner;  // A point that is deep inside and can be seen from here.
} surface_point;

// Each of these works in the shape's axes, from its centre.

SPACE_OP surface_point point_on_sphere(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 normal = sphere_points(d);
    return (surface_point){.point = w3_scaled(normal, spread(s->half.x)), .normal = normal};
}

SPACE_OP surface_point point_on_plane(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 point = w3_scaled(disc_points(d), spread(s->half.x));
    return (surface_point){point, w3_axis(2), {point.x, point.y, spread(-s->half.z)}};
}

SPACE_OP surface_point point_on_box(const shape_info *s, rng *d, bool on_edge) {
    w3 position = cube_points(d);
    w3 normal = w3_from((v3){0});
    int faces = on_edge ? 2 + one_in(d, 3) : 1;
    for (int i = 0, axis = one_of(d, 3); i < faces; i++, axis = (axis + 1) % 3) {
        wide coordinate = w3_at(position, axis);
        normal = w3_along(normal, w3_axis(axis), coordinate);
        position = w3_along(position, w3_axis(axis), wide_sign(coordinate) - coordinate);
    }
    return (surface_point){.point = w3_each_times(position, w3_from(s->half)), .normal = w3_unit(normal)};
}

static inline surface_point point_on_side(double radius, double half_length, rng *d) {
    w3 normal = circle_points(d);
    w3 on_axis = {.z = uniforms(d, -half_length, half_length)};
    return (surface_point){w3_along(on_axis, normal, spread(radius)), normal, on_axis};
}

// Some surface points lie a long way from the point that defines the axis.
SPACE_OP surface_point point_on_infinite_cylinder(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    double stretch = one_in(d, 4) ? any_magnitude(d, 1, 1000) : 1;
    return point_on_side(s->half.x, s->half.z * stretch, d);
}

SPACE_OP surface_point point_on_cylinder(const shape_info *s, rng *d, bool on_edge) {
    if (!on_edge && !one_in(d, 3)) {
        return point_on_side(s->half.x, s->half.z, d);
    }
    w3 across = disc_points(d);
    w3 end = {.z = signs(d)};
    w3 normal = on_edge ? w3_unit(w3_along(across, end, 1 - w3_length(across))) : end;
    return (surface_point){.point = w3_along(w3_scaled(end, spread(s->half.z)),
                                             on_edge ? w3_unit(across) : across, spread(s->half.x)),
                           .normal = normal};
}

SPACE_OP surface_point point_on_capsule(const shape_info *s, rng *d, bool on_edge) {
    double half_length = s->half.z - s->half.x;
    if (!on_edge && one_in(d, 2)) {
        return point_on_side(s->half.x, half_length, d);
    }
    w3 normal = on_edge ? circle_points(d) : sphere_points(d);
    w3 end = {.z = half_length * (on_edge ? signs(d) : wide_sign(normal.z))};
    return (surface_point){w3_along(end, normal, spread(s->half.x)), normal, end};
}

SPACE_OP surface_point point_on_triangle(const shape_info *s, rng *d, bool on_edge) {
    w3 corners[3];
    for (int i = 0, first = one_of(d, 3); i < 3; i++) {
        v3 offset = v3_sub(triangle_vertex(&s->shape, first + i), s->centre);
        corners[i] = w3_from((v3){v3_dot(offset, s->axes[0]), v3_dot(offset, s->axes[1]), 0});
    }
    w3 on_rim = on_edge && one_in(d, 3) ? corners[0] : w3_between(corners[0], corners[1], uniforms(d, 0, 1));
    if (on_edge) {
        w3 outward = w3_unit(w3_cross(w3_sub(corners[1], corners[0]), w3_axis(2)));
        return (surface_point){on_rim, w3_unit(w3_along(outward, w3_axis(2), uniforms(d, -2, 2))), on_rim};
    }
    w3 point = w3_between(corners[2], on_rim, wide_sqrt(uniforms(d, 0, 1)));
    return (surface_point){point, {.z = signs(d)}, point};
}

SPACE_OP surface_point point_on_torus(const shape_info *s, rng *d, bool on_edge) {
    (void)on_edge;
    w3 outward = circle_points(d);
    w3 around = circle_points(d);
    w3 normal = w3_along(w3_scaled(outward, around.x), w3_axis(2), around.y);
    w3 core = w3_scaled(outward, spread(s->half.x - s->half.z));
    return (surface_point){w3_along(core, normal, spread(s->half.z)), normal, core};
}

// The apex is at the lower end of the last axis.
SPACE_OP surface_point point_on_cone(const shape_info *s, rng *d, bool on_edge) {
    w3 around = circle_points(d);
    w3 side = w3_unit(w3_along(w3_scaled(around, spread(2 * s->half.z)), w3_axis(2), spread(-s->half.x)));
    w3 apex = {.z = spread(-s->half.z)};
    w3 rim = w3_along(w3_scaled(apex, spread(-1)), around, spread(s->half.x));
    w3 inner = {.z = spread(s->half.z / 2)};
    wide share = uniforms(d, 0, 1);
    bool at_base = one_in(d, on_edge ? 2 : 3);
    if (on_edge) {
        return (surface_point){at_base ? rim : apex,
                               w3_unit(w3_along(side, w3_axis(2), at_base ? 2 * share : -2 * share)), inner};
    }
    return (surface_point){w3_between(rim, at_base ? w3_scaled(apex, spread(-1)) : apex, share),
                           at_base ? w3_axis(2) : side, inner};
}

// Its angle's sine and cosine are taken from the shape, since only exactly rounded arithmetic may be used
// here.
SPACE_OP surface_point point_on_infinite_cone(const shape_info *s, rng *d, bool on_edge) {
    rg_slant slant = s->shape.prepared.slant;
    w3 around = circle_points(d);
    w3 side = w3_along(w3_scaled(around, spread(slant.cosine)), w3_axis(2), spread(-slant.sine));
    wide reach = uniforms(d, 0, s->half.x);
    w3 point = w3_scaled(w3_along(w3_scaled(around, spread(slant.sine)), w3_axis(2), spread(slant.cosine)),
                         on_edge ? spread(0) : reach);
    return (surface_point){point,
                           on_edge ? w3_unit(w3_along(side, w3_axis(2), -reach / s->half.x)) : side,
                           {.z = spread(s->half.x)}};
}

// A surface point of the sharp shape within, moved out along its normal.
static inline surface_point point_on_rounded(const shape_info *s, rng *d, bool on_edge, double rounding) {
    shape_info core = *s;
    core.half = v3_sub(s->half, (v3){rounding, rounding, rounding});
    surface_point found = s->shape.kind == RG_ROUNDED_BOX ? point_on_box(&core, d, on_edge)
                                                          : point_on_cylinder(&core, d, on_edge);
    found.point = w3_along(found.point, found.normal, spread(rounding));
    return found;
}

SPACE_OP surface_point point_on_rounded_box(const shape_info *s, rng *d, bool on_edge) {
    return point_on_rounded(s, d, on_edge, s->shape.as.rounded_box.radius);
}

SPACE_OP surface_point point_on_rounded_cylinder(const shape_info *s, rng *d, bool on_edge) {
    return point_on_rounded(s, d, on_edge, s->shape.as.rounded_cylinder.rounding);
}

SPACE_OP void set_lane(w3 *v, int lane, v3 to) {
    v->x[lane] = to.x;
    v->y[lane] = to.y;
    v->z[lane] = to.z;
}

static surface_point point_on_composition(const shape_info *s, rng *d, bool on_edge) {
    surface_point found = {0};
    wide_words chosen = random_words(d) & (SURFACE_SAMPLES / 2 - 1);
    for (int lane = 0; lane < WIDTH; lane++) {
        const surface_sample *at = &s->samples[chosen[lane] + (on_edge ? SURFACE_SAMPLES / 2 : 0)];
        set_lane(&found.point, lane, at->point);
        set_lane(&found.normal, lane, at->normal);
        set_lane(&found.inner, lane, at->inner);
    }
    return found;
}

#include "mesh_points.h"

SPACE_OP w3 direction_in_world(const shape_info *s, w3 local) {
    return w3_along(w3_along(w3_scaled(w3_from(s->axes[0]), local.x), w3_from(s->axes[1]), local.y),
                    w3_from(s->axes[2]), local.z);
}

SPACE_OP w3 point_in_world(const shape_info *s, w3 local) {
    return w3_add(w3_from(s->centre), direction_in_world(s, local));
}

SPACE_OP surface_point in_world(const shape_info *s, surface_point local) {
    return (surface_point){point_in_world(s, local.point), direction_in_world(s, local.normal),
                           point_in_world(s, local.inner)};
}

#define POINT_CASE(kind, name)                                                                               \
    case kind:                                                                                               \
        return in_world(s, point_on_##name(s, d, on_edge));

// On an edge, rim, seam or corner if that is asked for and the shape has one.
static surface_point random_surface_point(const shape_info *s, rng *d, bool on_edge) {
    switch (s->shape.kind) {
    default:
        POINT_CASE(RG_COMPOSITION, composition)
        POINT_CASE(RG_MESH, mesh)
        RG_SHAPES(POINT_CASE)
    }
}

#endif
