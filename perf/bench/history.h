// A folder with one file for each run.
#ifndef PERF_BENCH_HISTORY_H
#define PERF_BENCH_HISTORY_H

#include "formats/json.h"

// The commit, the compiler and its flags, the processor and its instruction set, and the time. The commit is
// $RAYGAUGE_COMMIT, or else that of the current folder. The kernel's flags may be NULL.
json_t *describe_setting(int threads, const char *kernel_flags);

// Adds a verify or bench result under a name that no other run has. The file appears whole or not at all.
bool add_to_history(const char *folder, json_t *document, const char *kernel_flags, problem *why);

#endif
