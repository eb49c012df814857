#include "context.h"

#include "base/text.h"

#include <math.h>
#include <time.h>

static const record_field CACHE_FIELDS[] = {FIELD(cpu_cache, bytes, "size"), {0}};
static const value_type CACHE_TYPE = {RECORD(cpu_cache, CACHE_FIELDS)};
static const value_type CACHES_TYPE = {LIST(&CACHE_TYPE)};

static const record_field CONTEXT_FIELDS[] = {
    FIELD_AS(&COUNT_TYPE, run_context, format_version, "raygauge_format_version"),
    FIELD(run_context, commit, "commit"),
    FIELD(run_context, compiler, "compiler"),
    FIELD(run_context, compiler_flags, "flags"),
    FIELD(run_context, kernel_flags, "kernel_flags"),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_context, cpu_model, "cpu_model"),
    FIELD(run_context, isa, "isa"),
    FIELD_AS(&COUNT_TYPE, run_context, threads, "batch_threads"),
    FIELD_AS(&OPTIONAL_DOUBLE_TYPE, run_context, unix_time, "unix_time"),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_context, device, "device"),
    FIELD(run_context, date, "date", READ_ONLY),
    FIELD(run_context, cores, "num_cpus", READ_ONLY),
    FIELD(run_context, megahertz, "mhz_per_cpu", READ_ONLY),
    FIELD_AS(&CACHES_TYPE, run_context, caches, "caches", READ_ONLY),
    {0},
};

const value_type CONTEXT_TYPE = {VERBATIM_RECORD(run_context, CONTEXT_FIELDS)};

void free_context(run_context *context) {
    release_value(&CONTEXT_TYPE, context);
}

// Google Benchmark records no processor model. Its caches and its count of cores stand in for that.
static char *describe_unnamed_machine(const run_context *context) {
    char caches[128] = "";
    for (size_t i = 0; i < context->caches.count; i++) {
        append_text(caches, sizeof caches, "%s%.0f", i ? "/" : ", caches of ",
                    context->caches.items[i].bytes / 1024);
    }
    return formatted("%.0f cores at %.1f GHz%s%s", context->cores, context->megahertz / 1000, caches,
                     *caches ? " KiB" : "");
}

char *describe_machine(const run_context *context) {
    if (!context->cpu_model) {
        return describe_unnamed_machine(context);
    }
    char threads[32] = "";
    if (context->threads > 1) {
        append_text(threads, sizeof threads, ", %.0f threads", context->threads);
    }
    const char *device = or_empty(context->device);
    return formatted("%s, %s%s%s%s", context->cpu_model, context->isa, threads, *device ? ", with " : "",
                     device);
}

double time_of_run(const run_context *context) {
    if (!isnan(context->unix_time)) {
        return context->unix_time;
    }
    struct tm parts = {0};
    const char *rest = strptime(context->date, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest) {
        return 0;
    }
    struct tm zone = {0};
    long offset = strptime(rest, "%z", &zone) ? zone.tm_gmtoff : 0;
    return (double)(timegm(&parts) - offset);
}
