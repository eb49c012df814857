// Each shortcut is worked out as its author describes it, and set against the true answer.
#include "study.h"

#include "base/vector.h"
#include "oracle/oracle.h"

#include <stdarg.h>
#include <stdio.h>

#define DEGREE (M_PI / 180)

json_t *add_exhibit(json_t *document, const char *plot, const char *title) {
    json_t *exhibit = json_pack("{ss ss s{}}", "plot", plot, "title", title, "series");
    json_array_append_new(json_object_get(document, "exhibits"), exhibit);
    return exhibit;
}

void add_to_exhibit(json_t *exhibit, const char *series, double x, double y) {
    json_t *all = json_object_get(exhibit, "series");
    if (!json_object_get(all, series)) {
        json_object_set_new(all, series, json_array());
    }
    json_array_append_new(json_object_get(all, series), json_pack("[ff]", x, fmax(y, 1e-4)));
}

void set_finding(json_t *exhibit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(exhibit, "finding", json_vsprintf(format, arguments));
    va_end(arguments);
}

static v3 toward(double azimuth, double elevation) {
    return (v3){cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth), sin(elevation)};
}

static double degrees_between(v3 a, v3 b) {
    return atan2(v3_length(v3_cross(a, b)), v3_dot(a, b)) / DEGREE;
}

// A triangle hangs from a level edge. The oracle finds how far above its ends the middle of that edge is
// seen.
static double bulge_of(double length, double elevation) {
    rg_shape triangle = rg_make_triangle(v3_rounded(toward(-length / 2, elevation)),
                                         v3_rounded(toward(length / 2, elevation)),
                                         v3_rounded(toward(0, elevation - 20 * DEGREE)));
    double hit = elevation - DEGREE;
    double missed = 89.9 * DEGREE;
    for (int i = 0; i < 24; i++) {
        rg_ray ray = rg_make_ray((rg_vec3){0}, v3_rounded(toward(0, (hit + missed) / 2)));
        *(true_hit(&triangle, &ray).status == RG_HIT ? &hit : &missed) = (hit + missed) / 2;
    }
    return fabs(hit - elevation) / DEGREE;
}

static void study_lines(json_t *document) {
    json_t *e = add_exhibit(document, "lines", "Claim: lines stay straight in angle coordinates");
    for (int i = 0; i < 3 * 8; i++) {
        double length = 1 << i % 8;
        add_to_exhibit(e, (const char *[]){"on the equator", "10 degrees up", "45 degrees up"}[i / 8], length,
                       bulge_of(length * DEGREE, (double[]){0, 10, 45}[i / 8] * DEGREE));
    }
    set_finding(
        e,
        "False, except on the equator and the meridians. At 45 degrees up, an edge across 4 degrees of azimuth bulges by %.2g degrees, and one across 64 by %.2g.",
        bulge_of(4 * DEGREE, 45 * DEGREE), bulge_of(64 * DEGREE, 45 * DEGREE));
}

static void study_division(json_t *document) {
    json_t *e = add_exhibit(document, "division", "Claim: dividing by r can stand in for the arctangents");
    for (int i = 0; i < 2 * 17; i++) {
        double angle = (i % 17 == 0 ? 1 : 5 * (i % 17)) * DEGREE;
        v3 p = toward(angle, i < 17 ? 0 : 30 * DEGREE);
        add_to_exhibit(e, i < 17 ? "on the equator" : "30 degrees up", angle / DEGREE,
                       degrees_between(p, toward(p.y, p.z)));
    }
    set_finding(
        e,
        "True only near the axis: the quotient is the sine of the angle. It is %.2g degrees off at 10 degrees, and %.2g at 45.",
        10 - sin(10 * DEGREE) / DEGREE, 45 - sin(45 * DEGREE) / DEGREE);
}

// The claim puts the new ray on the line through the normal's angles and the old ray's, scaled by the index.
static double bounce_error(double incidence, double elevation, double ratio) {
    v3 normal = toward(0, elevation);
    v3 back = v3_along(v3_scaled(normal, cos(incidence)), v3_axis(1), sin(incidence));
    v3 truth = v3_along(v3_scaled(normal, sqrt(1 - pow(ratio * sin(incidence), 2))), v3_axis(1),
                        -ratio * sin(incidence));
    return degrees_between(
        truth, toward(-ratio * atan2(back.y, back.x), elevation - ratio * (asin(back.z) - elevation)));
}

static void study_bounces(json_t *document) {
    static const char *const NAMES[] = {"reflection, normal level", "reflection, normal 30 degrees up",
                                        "refraction, normal level", "refraction, normal 30 degrees up"};
    json_t *e = add_exhibit(document, "bounces",
                            "Claim: a reflection's or refraction's angles are a linear combination");
    for (int i = 0; i < 4 * 17; i++) {
        double incidence = i % 17 == 0 ? 1 : 5 * (i % 17);
        add_to_exhibit(e, NAMES[i / 17], incidence,
                       bounce_error(incidence * DEGREE, i / 17 % 2 * 30 * DEGREE, i < 34 ? 1 : 1 / 1.5));
    }
    set_finding(
        e,
        "True only for a reflection along the equator or a meridian. At 45 degrees of incidence on a normal 30 degrees up, a reflection is %.2g degrees off, and a refraction into glass %.2g.",
        bounce_error(45 * DEGREE, 30 * DEGREE, 1), bounce_error(45 * DEGREE, 30 * DEGREE, 1 / 1.5));
}

// As written, the formula takes angles from lengths. Its kindest reading measures them across the sphere's
// middle, and takes the root from the distance to that.
static double sphere_error(double distance, double share, bool as_written) {
    double angle = share * asin(1 / distance);
    rg_shape sphere = rg_make_sphere((rg_vec3){(float)distance, 0, 0}, 1);
    rg_ray ray = rg_make_ray((rg_vec3){0}, v3_rounded(toward(angle, 0)));
    double claimed = as_written ? sqrt(fmax(1 - angle * angle, 0))
                                : distance - sqrt(fmax(1 - pow(angle * distance, 2), 0));
    return fabs(claimed - true_hit(&sphere, &ray).t);
}

static void study_spheres(json_t *document) {
    static const char *const NAMES[] = {"as written, from 3 radii", "read kindly, from 3 radii",
                                        "read kindly, from 30 radii"};
    json_t *e = add_exhibit(document, "spheres", "Claim: a sphere's distance is the root of R² - α² - β²");
    for (int i = 0; i < 3 * 20; i++) {
        add_to_exhibit(e, NAMES[i / 20], i % 20 / 20.0, sphere_error(i < 40 ? 3 : 30, i % 20 / 20.0, i < 20));
    }
    set_finding(
        e,
        "False: it leaves out where the sphere is. Read as a parallel view about the centre, it is right only there: %.2g radii off at 0.9 of the way to the rim, from 3 radii. The bound is 0.000004.",
        sphere_error(3, 0.9, false));
}

json_t *study(void) {
    json_t *document = new_document("raygauge-study");
    json_object_set_new(document, "exhibits", json_array());
    study_lines(document);
    study_division(document);
    study_bounces(document);
    study_spheres(document);
    release_oracle();
    add_timed_exhibits(document);
    return document;
}
