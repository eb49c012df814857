// Measuring what a case does, apart from how long it takes.
#ifndef PERF_BENCH_SIGNALS_H
#define PERF_BENCH_SIGNALS_H

#include "cases.h"

// The case keeps them.
const case_signals *signals_of(bench_case *c, const call *arguments);

#endif
