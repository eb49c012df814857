// Rasterising against the tree, by the clock. Each time is the least of a few.
#ifndef PERF_STUDIES_TIMES_H
#define PERF_STUDIES_TIMES_H

#include "formats/results/study.h"

// Adds none in a build without the raster method.
void add_timed_figures(study *s);

#endif
