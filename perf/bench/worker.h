// One side of a comparison, in a process of its own: `bench --serve`. The other side may be another build of
// raygauge, so the lines between them stay as they are.
//
//   first, from the worker   {"context": {...}, "cases": [NAME, ...]}
//   signals CASE             {NAME: VALUE, ...}, or null if the kernel crashes on the case
//   time CASE SHARE REPEATS  the nanoseconds an item, over that share of the case's rays
#ifndef PERF_BENCH_WORKER_H
#define PERF_BENCH_WORKER_H

#include "base/process.h"
#include "formats/results/context.h"
#include "formats/results/signals.h"
#include "plan.h"

// Answers on standard output until standard input ends.
bool serve_cases(const bench_plan *plan, problem *why);

typedef struct worker_greeting {
    run_context context;
    text_list cases;
} worker_greeting;

typedef struct worker {
    child_process talk;
    worker_greeting greeting;
} worker;

// The arguments are a whole command, and the folder may be null. It must be stopped either way.
bool start_worker(worker *w, const char *const *arguments, const char *folder, problem *why);
void stop_worker(worker *w);

// False if the worker has ended. The caller frees the signals either way.
bool ask_signals(worker *w, size_t index, case_signals *signals, bool *crashes);

// NaN if the worker has ended.
double ask_time(worker *w, size_t index, double share, double repeats);

#endif
