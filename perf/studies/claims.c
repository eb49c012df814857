#include "claims.h"

#include "base/text.h"
#include "base/vector.h"
#include "figure.h"
#include "oracle/oracle.h"

#define DEGREE (M_PI / 180)

static const double ANGLES[] = {1, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80};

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
        double middle = (hit + missed) / 2;
        rg_ray ray = rg_make_ray((rg_vec3){0}, v3_rounded(toward(0, middle)));
        if (true_hit(nullptr, &triangle, &ray).status == RG_HIT) {
            hit = middle;
        } else {
            missed = middle;
        }
    }
    return fabs(hit - elevation) / DEGREE;
}

static study_figure lines_figure(void) {
    static const struct {
        const char *name;
        double elevation;
    } SERIES[] = {{"on the equator", 0}, {"10 degrees up", 10}, {"45 degrees up", 45}};
    study_figure figure = new_figure("lines", "Claim: lines stay straight in angle coordinates");
    for (size_t s = 0; s < COUNT_OF(SERIES); s++) {
        for (int length = 1; length <= 128; length *= 2) {
            add_to_figure(&figure, SERIES[s].name, length,
                          bulge_of(length * DEGREE, SERIES[s].elevation * DEGREE));
        }
    }
    figure.conclusion = formatted(
        "False, except on the equator and the meridians. At 45 degrees up, an edge across 4 degrees of azimuth bulges by %.2g degrees, and one across 64 by %.2g.",
        bulge_of(4 * DEGREE, 45 * DEGREE), bulge_of(64 * DEGREE, 45 * DEGREE));
    return figure;
}

static study_figure division_figure(void) {
    static const struct {
        const char *name;
        double elevation;
    } SERIES[] = {{"on the equator", 0}, {"30 degrees up", 30}};
    study_figure figure = new_figure("division", "Claim: dividing by r can stand in for the arctangents");
    for (size_t s = 0; s < COUNT_OF(SERIES); s++) {
        for (size_t i = 0; i < COUNT_OF(ANGLES); i++) {
            double azimuth = ANGLES[i] * DEGREE;
            v3 p = toward(azimuth, SERIES[s].elevation * DEGREE);
            add_to_figure(&figure, SERIES[s].name, azimuth / DEGREE, degrees_between(p, toward(p.y, p.z)));
        }
    }
    figure.conclusion = formatted(
        "True only near the axis: the quotient is the sine of the angle. It is %.2g degrees off at 10 degrees, and %.2g at 45.",
        10 - sin(10 * DEGREE) / DEGREE, 45 - sin(45 * DEGREE) / DEGREE);
    return figure;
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

static study_figure bounces_figure(void) {
    static const struct {
        const char *name;
        double elevation, ratio;
    } SERIES[] = {{"reflection, normal level", 0, 1},
                  {"reflection, normal 30 degrees up", 30, 1},
                  {"refraction, normal level", 0, 1 / 1.5},
                  {"refraction, normal 30 degrees up", 30, 1 / 1.5}};
    study_figure figure =
        new_figure("bounces", "Claim: a reflection's or refraction's angles are a linear combination");
    for (size_t s = 0; s < COUNT_OF(SERIES); s++) {
        for (size_t i = 0; i < COUNT_OF(ANGLES); i++) {
            add_to_figure(&figure, SERIES[s].name, ANGLES[i],
                          bounce_error(ANGLES[i] * DEGREE, SERIES[s].elevation * DEGREE, SERIES[s].ratio));
        }
    }
    figure.conclusion = formatted(
        "True only for a reflection along the equator or a meridian. At 45 degrees of incidence on a normal 30 degrees up, a reflection is %.2g degrees off, and a refraction into glass %.2g.",
        bounce_error(45 * DEGREE, 30 * DEGREE, 1), bounce_error(45 * DEGREE, 30 * DEGREE, 1 / 1.5));
    return figure;
}

// As written, the formula takes angles from lengths. Its kindest reading measures them across the sphere's
// middle, and takes the root from the distance to that.
static double sphere_error(double distance, double share, bool as_written) {
    double angle = share * asin(1 / distance);
    rg_shape sphere = rg_make_sphere((rg_vec3){(float)distance, 0, 0}, 1);
    rg_ray ray = rg_make_ray((rg_vec3){0}, v3_rounded(toward(angle, 0)));
    double claimed = as_written ? sqrt(fmax(1 - angle * angle, 0))
                                : distance - sqrt(fmax(1 - pow(angle * distance, 2), 0));
    return fabs(claimed - true_hit(nullptr, &sphere, &ray).t);
}

static study_figure spheres_figure(void) {
    static const struct {
        const char *name;
        double distance;
        bool as_written;
    } SERIES[] = {{"as written, from 3 radii", 3, true},
                  {"read kindly, from 3 radii", 3, false},
                  {"read kindly, from 30 radii", 30, false}};
    study_figure figure = new_figure("spheres", "Claim: a sphere's distance is the root of R² - α² - β²");
    for (size_t s = 0; s < COUNT_OF(SERIES); s++) {
        for (int i = 0; i < 20; i++) {
            double share = i / 20.0;
            add_to_figure(&figure, SERIES[s].name, share,
                          sphere_error(SERIES[s].distance, share, SERIES[s].as_written));
        }
    }
    figure.conclusion = formatted(
        "False: it leaves out where the sphere is. Read as a parallel view about the centre, it is right only there: %.2g radii off at 0.9 of the way to the rim, from 3 radii. The bound is 0.000004.",
        sphere_error(3, 0.9, false));
    return figure;
}

void add_claim_figures(study *s) {
    APPEND(s->figures, lines_figure());
    APPEND(s->figures, division_figure());
    APPEND(s->figures, bounces_figure());
    APPEND(s->figures, spheres_figure());
}
