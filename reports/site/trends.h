// Series of figures over a history of runs, and the steps in them.
#ifndef REPORTS_SITE_TRENDS_H
#define REPORTS_SITE_TRENDS_H

#include "formats/json.h"

typedef struct reading {
    double time, value;
    size_t order;   // Of being read, which settles ties.
    json_t *commit; // A string, or NULL.
} reading;

typedef struct step_change {
    size_t at; // The first reading after it.
    double before, after;
} step_change;

enum { MOST_STEPS = 32 };

// One figure of one case on one machine.
typedef struct series {
    char *name, *machine;
    const char *figure; // "ns", or one that has no noise.
    reading *readings;
    size_t count;
    step_change steps[MOST_STEPS];
    size_t step_count;
} series;

typedef struct history {
    json_t *index; // From a series' key to its place.
    series *all;
    size_t count;
} history;

history *new_history(void);
void free_history(history *h);

// The figure's name must outlive the history.
void note_in_history(history *h, const char *name, const char *figure, const json_t *context, double value);

// Puts each series in order of time, finds its steps, and puts the series with the latest steps first. Those
// of one reading come last, and are not counted in what is returned.
size_t analyse_history(history *h);

void find_steps(series *s);

#endif
