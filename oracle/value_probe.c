#include "value_probe.h"

#include <stdio.h>

static const double AXES[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const double ZERO[3];

double distance_apart(const double a[3], const double b[3]) {
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

value_sample sample_value(const value_probe *probe, const double from[3], const double step[3], double t) {
    const float point[] = {(float)(from[0] + t * step[0]), (float)(from[1] + t * step[1]),
                           (float)(from[2] + t * step[2])};
    value_sample s = {{point[0], point[1], point[2]}, probe->custom->value(point, probe->custom->context), 0};
    s.epsilon = ERROR_LIMIT * BINARY32_ROUNDOFF *
                (distance_apart(s.at, probe->origin) + distance_apart(s.at, ZERO) + probe->scale);
    return s;
}

// Knuth's linear congruence, of which the high bits are used.
double next_random(value_probe *probe) {
    probe->random = probe->random * 6364136223846793005 + 1442695040888963407;
    return (double)(probe->random >> 11) * 0x1p-53;
}

// The point that lies this far down the gradient, which is found by differences over `reach` each way.
static value_sample descend(const value_probe *probe, const value_sample *from, double reach,
                            double distance) {
    double rise[3];
    for (int i = 0; i < 3; i++) {
        rise[i] = sample_value(probe, from->at, AXES[i], reach).value -
                  sample_value(probe, from->at, AXES[i], -reach).value;
    }
    double length = distance_apart(rise, ZERO);
    return length > 0 && isfinite(length) && isfinite(distance)
               ? sample_value(probe, from->at, rise, -distance / length)
               : *from;
}

static bool disprove_quality(value_probe *probe, const value_sample *p, const value_sample *q,
                             const char *remark) {
    snprintf(probe->found->of_quality, sizeof probe->found->of_quality,
             "it is %.4g at (%.6g, %.6g, %.6g) and %.4g at (%.6g, %.6g, %.6g), %s", p->value, p->at[0],
             p->at[1], p->at[2], q->value, q->at[0], q->at[1], q->at[2], remark);
    return true;
}

// A distance or a bound promises that no point nearer than its size has the other sign. An exact distance
// also changes no faster than the point moves.
bool overestimates(value_probe *probe, const value_sample *here) {
    value_sample there = descend(probe, here, fmax(probe->tolerance, 8 * here->epsilon), 0.95 * here->value);
    double apart = distance_apart(here->at, there.at);
    double slack = here->epsilon + there.epsilon;
    bool jumps_the_surface =
        here->value * there.value < 0 && fabs(there.value) > slack && apart + slack < fabs(here->value);
    bool is_too_steep =
        probe->custom->quality == RG_EXACT_DISTANCE && fabs(here->value - there.value) > apart + slack;
    if (!jumps_the_surface && !is_too_steep) {
        return false;
    }
    char remark[32];
    snprintf(remark, sizeof remark, "only %.4g away", apart);
    return disprove_quality(probe, here, &there, remark);
}

static void box_of(const rg_custom *custom, double lower[3], double upper[3]) {
    const double ends[2][3] = {{custom->lower.x, custom->lower.y, custom->lower.z},
                               {custom->upper.x, custom->upper.y, custom->upper.z}};
    for (int i = 0; i < 3; i++) {
        lower[i] = ends[0][i];
        upper[i] = ends[1][i];
    }
}

// In the box, grown by the margin. Where that has no end, near the ray's origin.
static void draw_point(value_probe *probe, double margin, double point[3]) {
    double lower[3];
    double upper[3];
    box_of(probe->custom, lower, upper);
    for (int i = 0; i < 3; i++) {
        double from =
            isfinite(lower[i]) ? lower[i] - margin : fmin(probe->origin[i], upper[i]) - probe->scale;
        double to = isfinite(upper[i]) ? upper[i] + margin : fmax(probe->origin[i], lower[i]) + probe->scale;
        point[i] = from + (to - from) * next_random(probe);
    }
}

// An exact distance has a zero that far down its gradient. On a crease of the value, differences give no
// gradient, but they reach only 1/256 of the distance, so sixteen points within 1/16 of it do not all lie on
// one.
bool is_not_the_distance(value_probe *probe) {
    enum { NEIGHBOURS = 16 };
    double centre[3];
    draw_point(probe, next_random(probe) < 0.5 ? 0 : probe->scale / 2, centre);
    double spread = fabs(sample_value(probe, centre, ZERO, 0).value) / 16;
    value_sample here = {0};
    value_sample there = {0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        double offset[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = 2 * next_random(probe) - 1;
        }
        here = sample_value(probe, centre, offset, spread);
        double reach = fabs(here.value) / 256;
        // From here on, rounding turns the gradient by at most 1/64, and in practice by a tenth of that.
        if (!(reach > 64 * here.epsilon)) {
            return false;
        }
        there = descend(probe, &here, reach, here.value);
        if (!(fabs(there.value) > 0.01 * fabs(here.value))) {
            return false;
        }
    }
    return disprove_quality(probe, &here, &there, "that far down its gradient");
}

static double distance_outside(const double lower[3], const double upper[3], const double point[3]) {
    double outside = -INFINITY;
    for (int i = 0; i < 3; i++) {
        outside = fmax(outside, fmax(lower[i] - point[i], point[i] - upper[i]));
    }
    return outside;
}

// From a point beyond one of the box's faces, a distance leads to where the solid reaches farthest.
bool leaves_its_box(value_probe *probe) {
    enum { DESCENTS = 6 };
    double ends[2][3];
    box_of(probe->custom, ends[0], ends[1]);
    int face = (int)(6 * next_random(probe));
    if (!isfinite(ends[face % 2][face / 2])) {
        return false;
    }
    double beyond = probe->scale * exp2(3 - 15 * next_random(probe));
    double start[3];
    draw_point(probe, beyond, start);
    start[face / 2] = ends[face % 2][face / 2] + (face % 2 ? beyond : -beyond);
    value_sample here = sample_value(probe, start, ZERO, 0);
    for (int i = 0; i <= DESCENTS; i++) {
        // A march goes on to a tolerance beyond the box.
        double outside = distance_outside(ends[0], ends[1], here.at) - probe->tolerance - here.epsilon;
        if (outside > 0 && here.value < 0) {
            snprintf(probe->found->of_box, sizeof probe->found->of_box,
                     "the value is %.4g at (%.9g, %.9g, %.9g), which is outside the box", here.value,
                     here.at[0], here.at[1], here.at[2]);
            return true;
        }
        if (!(outside > 0) || probe->custom->quality == RG_NOT_A_DISTANCE) {
            break;
        }
        double step = here.value + fmin(outside / 2, 4 * probe->tolerance);
        here = descend(probe, &here, fmax(here.value / 256, 8 * here.epsilon), step);
    }
    return false;
}
