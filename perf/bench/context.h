// Where and when this run takes place.
#ifndef PERF_BENCH_CONTEXT_H
#define PERF_BENCH_CONTEXT_H

#include "formats/results/context.h"

// The commit is $RAYGAUGE_COMMIT, or else that of the current folder. The kernel's flags may be null. The
// caller frees it.
run_context current_context(int threads, const char *kernel_flags);

#endif
