// The result of `study`: figures, each with series of points to plot and a conclusion in words.
#ifndef FORMATS_RESULTS_STUDY_H
#define FORMATS_RESULTS_STUDY_H

#include "document.h"

typedef struct study_point {
    double x, y;
} study_point;

typedef struct study_series {
    char *name;
    LIST_OF(study_point) points;
} study_series;

typedef struct study_figure {
    char *plot; // Names one of the report's scripts.
    char *title;
    LIST_OF(study_series) series;
    char *conclusion;
} study_figure;

typedef struct study {
    LIST_OF(study_figure) figures;
} study;

extern const document_format STUDY_FORMAT;
void free_study(study *s);

#endif
