// The benchmark cases, named shape/method/family/kernel/call/rays.
#ifndef PERF_BENCH_BENCH_H
#define PERF_BENCH_BENCH_H

#include "formats/json.h"
#include "plan.h"

// Returns Google Benchmark's JSON, or null if no case matches.
// A case in which the kernel crashes, hangs or changes the floating-point mode is reported and left out.
json_t *bench(const bench_plan *plan, bool *had_incident, problem *why);

#endif
