// The verify results in a report.
#ifndef REPORTS_COLLECTION_VERIFY_RUNS_H
#define REPORTS_COLLECTION_VERIFY_RUNS_H

#include "suites/results/verify_file.h"
#include "trends.h"

typedef struct verify_run {
    verify_file file;
    char *label; // "kernel, method", with the bound if that is not the usual one.
} verify_run;

typedef struct verify_runs {
    verify_run *items;
    size_t count;
    name_set keys; // A run gives way to a later one with its key.
} verify_runs;

// Takes over the file. Adds its shapes to the set, and its worst errors to the history if it has a date.
void add_verify_run(verify_runs *runs, verify_file file, const char *path, name_set *shapes, history *h);
void free_verify_runs(verify_runs *runs);

// What a report calls the shape of a cell or a failure: the run's scene, if it has one.
const char *shown_shape(const verify_run *run, const char *shape);
bool is_shown_as(const verify_run *run, const char *shape, const char *shown);

typedef struct cell_totals {
    double rays, faults, worst, worst_aimed;
    bool passed;
} cell_totals;

// Over the cells of one shown shape, or of all with null.
cell_totals totals_of(const verify_run *run, const char *shown);

typedef struct run_failure {
    const verify_run *run;
    const stored_failure *failure;
} run_failure;

// The distinct failures of the runs that failed. Each run's most ordinary comes before any run's second.
// Returns how many there are.
size_t list_first_failures(const verify_runs *runs, run_failure *list, size_t most);

#endif
