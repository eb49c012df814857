// A third opinion on compositions, which shares nothing with the kernels or the oracle: the side of a point
// is found in exact rationals.
//
// It knows boxes, spheres, cylinders along an axis and planes; Booleans; and translations, scalings and
// reflections. A mesh is taken for the box about its vertices, and a blend must have only one part.
#ifndef SUITES_TESTS_RATIONAL_SOLIDS_H
#define SUITES_TESTS_RATIONAL_SOLIDS_H

#include <raygauge/compose.h>

enum { MOST_CROSSINGS = 96 };

typedef struct exact_ray {
    double origin[3], direction[3];
} exact_ray;

typedef struct line_crossings {
    int count, skin_count;
    double t[MOST_CROSSINGS];      // Where the side changes, from t = 0 on.
    double skin_t[MOST_CROSSINGS]; // Where a part's surface is crossed and it does not.
    bool starts_inside;
} line_crossings;

line_crossings rational_crossings(const rg_node *root, const exact_ray *ray);

#endif
