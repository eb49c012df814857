#include "figure.h"

#include <math.h>
#include <string.h>

// The plots are logarithmic in y, and so cannot show 0.
static const double LEAST_Y = 1e-4;

study_figure new_figure(const char *plot, const char *title) {
    return (study_figure){utf8_copy(plot), utf8_copy(title)};
}

void add_to_figure(study_figure *figure, const char *series, double x, double y) {
    size_t i = 0;
    while (i < figure->series.count && strcmp(figure->series.items[i].name, series) != 0) {
        i++;
    }
    if (i == figure->series.count) {
        APPEND(figure->series, (study_series){utf8_copy(series)});
    }
    APPEND(figure->series.items[i].points, (study_point){x, fmax(y, LEAST_Y)});
}
