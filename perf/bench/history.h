// A folder with one file for each run, under a name that no other run has. A file appears whole or not at
// all.
#ifndef PERF_BENCH_HISTORY_H
#define PERF_BENCH_HISTORY_H

#include "formats/json.h"

bool add_bench_to_history(const char *folder, const json_t *document, problem *why);

// The kernel's flags may be NULL.
bool add_verify_to_history(const char *folder, json_t *document, const char *kernel_flags, problem *why);

#endif
