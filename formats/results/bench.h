// The result of `bench`, or of any other project's Google Benchmark. That library writes the document, with
// one row for each repetition of a case; our counters and context are added to it.
#ifndef FORMATS_RESULTS_BENCH_H
#define FORMATS_RESULTS_BENCH_H

#include "context.h"
#include "signals.h"

// By the device's own clock. When read, they are NaN for a case that ran on none.
typedef struct device_counters {
    double ns, with_transfers_ns; // A ray.
    double bytes_per_second, bandwidth_share;
} device_counters;

// A time is that of one item if the case counts items, and else of one iteration.
typedef struct timing {
    char *name;
    number_list samples; // In ns.
    double ns;           // Their median.
    case_signals signals;
    device_counters device;
} timing;

void free_timing(timing *t);

typedef struct bench_file {
    run_context context;
    LIST_OF(timing) timings; // One for each case.
} bench_file;

bool is_bench_document(const json_t *document);

// Refuses a newer version. The zeroed file must be freed either way.
bool read_bench_document(json_t *document, const char *path, bool skips_details, bench_file *file,
                         problem *why);
void free_bench_file(bench_file *file);

// Passes on a case's counters, for Google Benchmark to write. `device` may be null.
typedef void counter_sink(void *context, const char *key, double value);
void list_counters(const case_signals *signals, const device_counters *device, counter_sink *sink,
                   void *context);

// Adds what Google Benchmark cannot write: our context, and in each case's first row the signals that are no
// numbers. `signals_of` may return null.
typedef const case_signals *signals_finder(const void *cases, const char *name);
void complete_bench_document(json_t *document, const run_context *context, signals_finder *signals_of,
                             const void *cases);

// A copy with only what a report and a comparison need, since a history holds thousands.
json_t *lean_bench_document(const json_t *document);

double time_of_bench_document(const json_t *document);

#endif
