// Helpers for working out a shape's constants, once, in double precision.
#ifndef RG_PREPARE_H
#define RG_PREPARE_H

#include <raygauge/shape.h>

typedef struct wide3 {
    double x, y, z;
} wide3;

wide3 rg_difference(rg_vec3 to, rg_vec3 from);
double rg_norm(wide3 v);

// A point that binary32 may not hold, as its rounding and the rest.
typedef struct fine_point {
    rg_vec3 rounded, rest;
} fine_point;

fine_point rg_fine_point(wide3 p);

// Finite and not zero.
bool rg_is_direction(rg_vec3 v);

// Each returns what is wrong, or null.
const char *rg_check_radius(float radius);
const char *rg_check_size(double size);
const char *rg_check_points(const rg_vec3 *points, int count);

// Chooses the unit for a shape of this size.
void rg_set_unit(rg_prepared *prepared, double size, rg_vec3 anchor);

static inline rg_vec3 in_unit(const rg_prepared *prepared, rg_vec3 point) {
    return (rg_vec3){point.x * prepared->per_unit, point.y * prepared->per_unit,
                     point.z * prepared->per_unit};
}

// A right-handed orthonormal frame that ends with the axis. It is exact if the axis is a coordinate axis.
void rg_frame_about(wide3 axis, wide3 frame[3]);

// The corner at which it begins.
int rg_longest_edge(const rg_vec3 corners[3]);

// Of unit length, along (b - a) x (c - a). A mere segment gets some normal across it.
rg_vec3 rg_triangle_normal(const rg_vec3 corners[3]);

// The box about the segment from the anchor to `end`, with a margin on each axis.
void rg_set_box(rg_prepared *prepared, wide3 end, wide3 margin);

// The box about two discs across the axis: one at the anchor and one at the axis's end, with their rims
// rounded off.
void rg_set_cone_box(rg_prepared *prepared, wide3 axis, double first_radius, double last_radius,
                     double rounding);

// The box about a disc across the axis at the anchor, and its copy at this height along that.
void rg_set_disc_box(rg_prepared *prepared, wide3 axis, double radius, double height);

// The box about some points, which are measured from the anchor, with a margin.
void rg_set_box_of_points(rg_prepared *prepared, const wide3 *points, int count, double margin);

// rg_bounding_box() for any shape that has ends, be it a sheet.
void rg_box_about(const rg_prepared *prepared, rg_vec3 *lower, rg_vec3 *upper);

// The unit, frame and length of a round shape that has its axis along `axis` from `anchor`.
const char *rg_prepare_round(rg_prepared *prepared, rg_vec3 anchor, wide3 axis, float radius);

// The same for a torus, with its radii.
const char *rg_prepare_torus(rg_prepared *prepared, rg_vec3 centre, wide3 axis, float major, float minor);

// Of a cone with this length of axis and radius of base.
rg_slant rg_slant_of(double length, double radius);

static inline double axis_of(wide3 v, int axis) {
    if (axis == 0) {
        return v.x;
    }
    return axis == 1 ? v.y : v.z;
}

static inline rg_vec3 unit_along(int axis) {
    return (rg_vec3){axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F};
}

static inline wide3 moved(wide3 p, wide3 direction, double by) {
    return (wide3){p.x + direction.x * by, p.y + direction.y * by, p.z + direction.z * by};
}

static inline wide3 stretched_by(wide3 v, double factor) {
    return (wide3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double wide_dot(wide3 a, wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wide3 wide_cross(wide3 p, wide3 q) {
    return (wide3){p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

static inline rg_vec3 narrowed(wide3 v) {
    return (rg_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline wide3 widened(rg_vec3 v) {
    return (wide3){v.x, v.y, v.z};
}

#endif
