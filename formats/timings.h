// Reading Google Benchmark's JSON, ours or any other project's.
#ifndef FORMATS_TIMINGS_H
#define FORMATS_TIMINGS_H

#include "json.h"

// The counters that do not depend on the clock. The list ends with NULL.
extern const char *const SIGNALS[];

// By case name: its first row, with its repetitions' times as "samples" and their median as "ns". A time is
// that of one item if the case counts items, and else of one iteration.
json_t *timings_in(const json_t *document);

// What must be the same for two runs' times to be comparable, in words. The caller frees it.
char *machine_of(const json_t *context);

// In seconds since 1970, or 0.
double run_time(const json_t *context);

#endif
