#include "prepare.h"

#include <math.h>

wide3 rg_difference(rg_vec3 to, rg_vec3 from) {
    return (wide3){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

double rg_norm(wide3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

static float rest_of(double x) {
    // GCC's vectoriser may drop a conversion to float and back.
    volatile float rounded = (float)x;
    return (float)(x - rounded);
}

fine_point rg_fine_point(wide3 p) {
    return (fine_point){narrowed(p), {rest_of(p.x), rest_of(p.y), rest_of(p.z)}};
}

bool rg_is_direction(rg_vec3 v) {
    double length = rg_norm(widened(v));
    return length > 0 && isfinite(length);
}

const char *rg_check_radius(float radius) {
    if (radius <= 0) {
        return "the radius must be positive";
    }
    return radius >= RG_MIN_LENGTH && radius <= RG_MAX_LENGTH ? nullptr
                                                              : "the radius must be from 2^-50 to 2^60";
}

const char *rg_check_size(double size) {
    return size >= RG_MIN_LENGTH ? nullptr : "the shape must be at least 2^-50 across";
}

const char *rg_check_points(const rg_vec3 *points, int count) {
    for (int i = 0; i < count; i++) {
        if (!(rg_norm(widened(points[i])) <= RG_MAX_LENGTH)) {
            return "a point must lie within 2^60 of (0, 0, 0)";
        }
    }
    return nullptr;
}

void rg_set_unit(rg_prepared *prepared, double size, rg_vec3 anchor) {
    prepared->unit = ldexpf(1, ilogb(size));
    prepared->per_unit = 1 / prepared->unit;
    prepared->anchor = anchor;
}

void rg_frame_about(wide3 axis, wide3 frame[3]) {
    double length = rg_norm(axis);
    wide3 w = length > 0 ? (wide3){axis.x / length, axis.y / length, axis.z / length} : (wide3){0, 0, 1};
    double level = sqrt(w.x * w.x + w.y * w.y);
    wide3 u = level > 0 ? (wide3){-w.y / level, w.x / level, 0} : (wide3){1, 0, 0};
    frame[0] = u;
    frame[1] = (wide3){-w.z * u.y, w.z * u.x, w.x * u.y - w.y * u.x};
    frame[2] = w;
}

static void set_corners(rg_prepared *prepared, wide3 lower, wide3 upper) {
    prepared->lower = narrowed(lower);
    prepared->upper = narrowed(upper);
    prepared->diagonal = (float)rg_norm(moved(upper, lower, -1));
}

static void set_box_of_two(rg_prepared *prepared, wide3 end, wide3 first, wide3 last) {
    wide3 lower = {fmin(end.x - last.x, -first.x), fmin(end.y - last.y, -first.y),
                   fmin(end.z - last.z, -first.z)};
    wide3 upper = {fmax(end.x + last.x, first.x), fmax(end.y + last.y, first.y),
                   fmax(end.z + last.z, first.z)};
    set_corners(prepared, lower, upper);
}

void rg_set_box_of_points(rg_prepared *prepared, const wide3 *points, int count, double margin) {
    wide3 lower = points[0];
    wide3 upper = points[0];
    for (const wide3 *p = points; p < points + count; p++) {
        lower = (wide3){fmin(lower.x, p->x), fmin(lower.y, p->y), fmin(lower.z, p->z)};
        upper = (wide3){fmax(upper.x, p->x), fmax(upper.y, p->y), fmax(upper.z, p->z)};
    }
    set_corners(prepared, moved(lower, (wide3){1, 1, 1}, -margin), moved(upper, (wide3){1, 1, 1}, margin));
}

void rg_set_box(rg_prepared *prepared, wide3 end, wide3 margin) {
    set_box_of_two(prepared, end, margin, margin);
}

// A disc reaches as far along a coordinate axis as its radius times the sine of their angle.
static double disc_reach(wide3 axis, int along, double radius, double rounding) {
    double sine = hypot(axis_of(axis, (along + 1) % 3), axis_of(axis, (along + 2) % 3)) / rg_norm(axis);
    return (radius - rounding) * sine + rounding * (1 - fabs(axis_of(axis, along)) / rg_norm(axis));
}

void rg_set_cone_box(rg_prepared *prepared, wide3 axis, double first_radius, double last_radius,
                     double rounding) {
    wide3 reaches[2];
    for (int end = 0; end < 2; end++) {
        double radius = end == 0 ? first_radius : last_radius;
        reaches[end] = (wide3){disc_reach(axis, 0, radius, rounding), disc_reach(axis, 1, radius, rounding),
                               disc_reach(axis, 2, radius, rounding)};
    }
    set_box_of_two(prepared, axis, reaches[0], reaches[1]);
}

void rg_set_disc_box(rg_prepared *prepared, wide3 axis, double radius, double height) {
    rg_set_box(prepared, stretched_by(axis, height / rg_norm(axis)),
               (wide3){disc_reach(axis, 0, radius, 0), disc_reach(axis, 1, radius, 0),
                       disc_reach(axis, 2, radius, 0)});
}

const char *rg_prepare_round(rg_prepared *prepared, rg_vec3 anchor, wide3 axis, float radius) {
    const char *problem = rg_check_radius(radius);
    if (problem) {
        return problem;
    }
    rg_set_unit(prepared, radius, anchor);
    prepared->axial.scaled_anchor = in_unit(prepared, anchor);
    float scaled_radius = radius * prepared->per_unit;
    prepared->axial.scaled_radius2 = scaled_radius * scaled_radius;
    prepared->axial.length = (float)rg_norm(axis);
    prepared->axial.scaled_length = prepared->axial.length * prepared->per_unit;
    wide3 frame[3];
    rg_frame_about(axis, frame);
    for (int i = 0; i < 3; i++) {
        prepared->axial.frame[i] = narrowed(frame[i]);
    }
    return rg_check_points(&anchor, 1);
}

const char *rg_prepare_torus(rg_prepared *prepared, rg_vec3 centre, wide3 axis, float major, float minor) {
    const char *problem = rg_check_radius(major);
    problem = problem ? problem : rg_check_radius(minor);
    problem = problem ? problem : rg_prepare_round(prepared, centre, axis, fmaxf(major, minor));
    prepared->axial.scaled_radii = (rg_radii){major * prepared->per_unit, minor * prepared->per_unit};
    return problem;
}

rg_slant rg_slant_of(double length, double radius) {
    double side = hypot(length, radius);
    return (rg_slant){(float)(radius / side), (float)(length / side), (float)side};
}

int rg_longest_edge(const rg_vec3 corners[3]) {
    int base = 0;
    for (int i = 1; i < 3; i++) {
        base = rg_norm(rg_difference(corners[(i + 1) % 3], corners[i])) >
                       rg_norm(rg_difference(corners[(base + 1) % 3], corners[base]))
                   ? i
                   : base;
    }
    return base;
}

// Built across the longest edge, a sliver's normal stays perpendicular to that.
static rg_vec3 sliver_normal(const rg_vec3 corners[3]) {
    int base = rg_longest_edge(corners);
    wide3 frame[3];
    rg_frame_about(rg_difference(corners[(base + 1) % 3], corners[base]), frame);
    wide3 to_third = rg_difference(corners[(base + 2) % 3], corners[base]);
    wide3 u = frame[0];
    wide3 v = frame[1];
    double x = to_third.x * u.x + to_third.y * u.y + to_third.z * u.z;
    double y = to_third.x * v.x + to_third.y * v.y + to_third.z * v.z;
    double height = rg_norm((wide3){x, y, 0});
    return height == 0 ? narrowed(u)
                       : narrowed((wide3){(x * v.x - y * u.x) / height, (x * v.y - y * u.y) / height,
                                          (x * v.z - y * u.z) / height});
}

rg_vec3 rg_triangle_normal(const rg_vec3 corners[3]) {
    wide3 p = rg_difference(corners[1], corners[0]);
    wide3 q = rg_difference(corners[2], corners[0]);
    wide3 n = wide_cross(p, q);
    double area = rg_norm(n);
    if (!(area > 0x1p-20 * (wide_dot(p, p) + wide_dot(q, q)))) {
        return sliver_normal(corners);
    }
    return narrowed((wide3){n.x / area, n.y / area, n.z / area});
}
