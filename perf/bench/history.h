// A folder with one file for each run, under a name that no other run has. A file appears whole or not at
// all.
#ifndef PERF_BENCH_HISTORY_H
#define PERF_BENCH_HISTORY_H

#include "suites/results/results.h"

bool add_bench_to_history(const char *folder, const json_t *document, problem *why);

// The kernel's flags may be null.
bool add_verify_to_history(const char *folder, const results *r, const char *kernel_flags, problem *why);

#endif
