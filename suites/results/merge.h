// Joining the results of shards into those of the whole run.
#ifndef SUITES_RESULTS_MERGE_H
#define SUITES_RESULTS_MERGE_H

#include "results.h"

// Every shard of one run must be there exactly once.
results *merge_shards(const char *const *paths, size_t count, problem *why);

#endif
