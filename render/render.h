// A picture of what a kernel answers.
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "formats/picture.h"
#include "suites/verify/judging.h"

#include <raygauge/view.h>

typedef enum showing { SHOW_SHADED, SHOW_DEPTH, SHOW_STEPS, SHOW_ERROR, SHOWING_COUNT } showing;
extern const char *const SHOWING_NAMES[SHOWING_COUNT];

typedef struct render_plan {
    verify_config config;
    shape_info scene;
    rg_view view;
    showing shown;
    v3 light;
    bool has_mirror; // Under the scene, across the y axis.
    int jobs;
} render_plan;

typedef struct render_totals {
    size_t hits, unresolved, faults, leaks;
    double worst;
} render_totals;

// Fills one colour for each of the view's rays. Returns false if the kernel crashed or hung, which has been
// reported.
bool render(const render_plan *plan, colour *pixels, render_totals *totals);

#endif
