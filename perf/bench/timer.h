// Google Benchmark, from C.
#ifndef PERF_BENCH_TIMER_H
#define PERF_BENCH_TIMER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A case's function sets up, then repeats its work while timer_running() is true.
typedef struct timer timer;
bool timer_running(timer *t);
void timer_skip(timer *t);
void timer_count_items(timer *t, size_t per_repeat);
void timer_note(timer *t, const char *counter, double value);

void timer_add_case(const char *name, void (*run)(timer *, void *context), void *context);

typedef struct timer_settings {
    double seconds; // For each repetition of each case.
    int repetitions;
    void (*on_case)(const char *name, double median_ns_per_item, void *context);
    void *context;
} timer_settings;

// Runs the cases in order, and returns Google Benchmark's JSON with one row a repetition, for the caller to
// free.
char *timer_run_all(const timer_settings *settings);

#ifdef __cplusplus
}
#endif

#endif
