// Filling in a study's figure.
#ifndef PERF_STUDIES_FIGURE_H
#define PERF_STUDIES_FIGURE_H

#include "formats/results/study.h"

study_figure new_figure(const char *plot, const char *title);
void add_to_figure(study_figure *figure, const char *series, double x, double y);

#endif
