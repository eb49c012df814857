// Series of measurements over a history of runs, and the steps in them.
#ifndef REPORTS_SITE_TRENDS_H
#define REPORTS_SITE_TRENDS_H

#include "formats/name_set.h"
#include "formats/results/context.h"

// The one quantity that is noisy, and depends on the machine.
#define NANOSECONDS "ns"

typedef struct reading {
    double time, value;
    size_t order;       // Of being read, which settles ties.
    const char *commit; // Or "".
} reading;

typedef struct step_change {
    size_t at; // The first reading after it.
    double before, after;
} step_change;

enum { MOST_STEPS = 32 };

// One quantity of one case on one machine.
typedef struct series {
    char *name;
    const char *machine; // "" unless it is timed.
    const char *quantity;
    reading *readings;
    size_t count;
    step_change steps[MOST_STEPS];
    size_t step_count;
} series;

// A zeroed one is empty.
typedef struct history {
    LIST_OF(series) series;
    size_t trend_count; // After analysis: the first so many series have more than one reading.
    name_set keys;      // Of the series, before analysis.
    name_set commits, machines;
} history;

void free_history(history *h);

// What one run's readings share. The history owns the texts.
typedef struct run_stamp {
    double time;
    const char *commit, *machine;
} run_stamp;

run_stamp stamp_run(history *h, const run_context *context);

// The quantity's name must outlive the history.
void note_in_history(history *h, const char *name, const char *quantity, const run_stamp *run, double value);

// Puts each series in order of time, finds its steps, and puts the series with the latest steps first.
void analyse_history(history *h);

void find_steps(series *s);
bool is_timed(const series *s);

// The commit after which a step came, or else the run's number. The caller frees it.
char *step_place(const series *s, const step_change *step);

#endif
