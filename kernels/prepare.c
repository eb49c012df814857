#include "prepare.h"

#include <math.h>

wide3 rg_difference(rg_vec3 to, rg_vec3 from) {
    return (wide3){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

double rg_norm(wide3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

const char *rg_check_radius(float radius) {
    if (radius <= 0) {
        return "the radius must be positive";
    }
    return radius >= RG_MIN_LENGTH && radius <= RG_MAX_LENGTH ? NULL
                                                              : "the radius must be from 2^-50 to 2^60";
}

const char *rg_check_size(double size) {
    return size >= RG_MIN_LENGTH ? NULL : "the shape must be at least 2^-50 across";
}

const char *rg_check_points(const rg_vec3 *points, int count) {
    for (int i = 0; i < count; i++) {
        if (!(rg_norm(widened(points[i])) <= RG_MAX_LENGTH)) {
            return "a point must lie within 2^60 of (0, 0, 0)";
        }
    }
    return NULL;
}

void rg_set_unit(rg_prepared *prepared, double size, const rg_vec3 *points, int count) {
    prepared->unit = ldexpf(1, ilogb(size));
    float factor = prepared->per_unit = 1 / prepared->unit;
    for (int i = 0; i < count; i++) {
        prepared->scaled[i] = (rg_vec3){points[i].x * factor, points[i].y * factor, points[i].z * factor};
    }
    prepared->anchor = points[0];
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

void rg_set_box(rg_prepared *prepared, wide3 end, wide3 margin) {
    wide3 lower = {fmin(end.x, 0) - margin.x, fmin(end.y, 0) - margin.y, fmin(end.z, 0) - margin.z};
    wide3 upper = {fmax(end.x, 0) + margin.x, fmax(end.y, 0) + margin.y, fmax(end.z, 0) + margin.z};
    prepared->lower = narrowed(lower);
    prepared->upper = narrowed(upper);
    prepared->diagonal = (float)rg_norm((wide3){upper.x - lower.x, upper.y - lower.y, upper.z - lower.z});
}

const char *rg_prepare_round(rg_prepared *prepared, rg_vec3 anchor, wide3 axis, float radius) {
    const char *problem = rg_check_radius(radius);
    if (problem) {
        return problem;
    }
    rg_set_unit(prepared, radius, &anchor, 1);
    float scaled_radius = radius * prepared->per_unit;
    prepared->scaled_radius2 = scaled_radius * scaled_radius;
    prepared->length = (float)rg_norm(axis);
    prepared->scaled_length = prepared->length * prepared->per_unit;
    wide3 frame[3];
    rg_frame_about(axis, frame);
    for (int i = 0; i < 3; i++) {
        prepared->frame[i] = narrowed(frame[i]);
    }
    return rg_check_points(&anchor, 1);
}
