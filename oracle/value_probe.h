// A user's value function at points in space, and the checks on its declared quality and box.
#ifndef ORACLE_VALUE_PROBE_H
#define ORACLE_VALUE_PROBE_H

#include "oracle.h"

// In words, the points that disprove a declaration.
typedef struct disproofs {
    char of_quality[160], of_box[160];
} disproofs;

typedef struct value_probe {
    const rg_custom *custom;
    double origin[3]; // Of the ray, which epsilon grows with the distance from.
    double scale, tolerance;
    uint64_t random;
    disproofs *found;
} value_probe;

typedef struct value_sample {
    double at[3]; // Rounded to binary32.
    double value, epsilon;
} value_sample;

double distance_apart(const double a[3], const double b[3]);

// At from + t step.
value_sample sample_value(const value_probe *probe, const double from[3], const double step[3], double t);

// From 0 to 1, as a pure function of the probe's first state.
double next_random(value_probe *probe);

// Whether the value here is more than the distance to the surface.
bool overestimates(value_probe *probe, const value_sample *here);

// Each tries some random points.
bool is_not_the_distance(value_probe *probe);
bool leaves_its_box(value_probe *probe);

#endif
