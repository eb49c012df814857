// Where and when a run took place. It is Google Benchmark's context with keys of ours added, and a verify
// result in a history has one too.
#ifndef FORMATS_RESULTS_CONTEXT_H
#define FORMATS_RESULTS_CONTEXT_H

#include "schema.h"

typedef struct cpu_cache {
    double bytes;
} cpu_cache;

typedef struct run_context {
    json_t *as_read;
    double format_version;
    char *commit, *compiler, *compiler_flags, *kernel_flags;
    char *cpu_model; // null in another project's file.
    char *isa;
    double threads;
    double unix_time; // NaN in another project's file.
    char *device;     // Or null.

    // Google Benchmark writes these.
    char *date;
    double cores, megahertz;
    LIST_OF(cpu_cache) caches;
} run_context;

extern const value_type CONTEXT_TYPE;
void free_context(run_context *context);

// What must be the same for two runs' times to be comparable, in words. The caller frees it.
char *describe_machine(const run_context *context);

// In seconds since 1970, or 0.
double time_of_run(const run_context *context);

#endif
