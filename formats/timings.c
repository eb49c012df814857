#include "timings.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <time.h>

const char *const SIGNALS[] = {"steps", "nodes", "worst_error", NULL};

static double nanoseconds_in(const json_t *row) {
    double unit = has_text(row, "time_unit", "s")    ? 1e9
                  : has_text(row, "time_unit", "ms") ? 1e6
                  : has_text(row, "time_unit", "us") ? 1e3
                                                     : 1;
    double rate = figure_member(row, "items_per_second");
    return rate > 0 ? 1e9 / rate : figure_member(row, "real_time") * unit;
}

static double median_of(const json_t *numbers) {
    size_t count = json_array_size(numbers);
    double *sorted = zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = json_number_value(json_array_get(numbers, i));
    }
    double middle = median(sorted, count);
    free(sorted);
    return middle;
}

static void add_sample(json_t *timings, const char *name, json_t *row) {
    double ns = nanoseconds_in(row);
    if (!(ns > 0 && isfinite(ns)) || json_is_true(json_object_get(row, "error_occurred"))) {
        return;
    }
    if (!json_object_get(timings, name)) {
        json_object_set(timings, name, row);
        json_object_set_new(row, "samples", json_array());
    }
    json_array_append_new(json_object_get(json_object_get(timings, name), "samples"), json_real(ns));
}

json_t *timings_in(const json_t *document) {
    json_t *timings = json_object();
    json_t *means = json_object();
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach(json_object_get(document, "benchmarks"), i, row) {
        if (!has_text(row, "run_type", "aggregate")) {
            add_sample(timings, text_member(row, "name"), row);
        } else if (has_text(row, "aggregate_name", "mean")) {
            add_sample(means, text_member(row, "run_name"), row);
        }
    }
    // Some files hold nothing but the aggregates.
    json_object_update_missing_new(timings, means);
    const char *name = NULL;
    json_object_foreach(timings, name, row) {
        json_object_set_new(row, "ns", json_real(median_of(json_object_get(row, "samples"))));
    }
    return timings;
}

// Google Benchmark records no processor model. Its caches and its count of cores stand in for that.
char *machine_of(const json_t *context) {
    if (json_object_get(context, "cpu_model")) {
        char threads[32] = "";
        if (figure_member(context, "batch_threads") > 1) {
            append_text(threads, sizeof threads, ", %.0f threads", figure_member(context, "batch_threads"));
        }
        const char *device = text_member(context, "device");
        return formatted("%s, %s%s%s%s", text_member(context, "cpu_model"), text_member(context, "isa"),
                         threads, *device ? ", with " : "", device);
    }
    char caches[128] = "";
    size_t i = 0;
    json_t *cache = NULL;
    json_array_foreach(json_object_get(context, "caches"), i, cache) {
        append_text(caches, sizeof caches, "%s%.0f", i ? "/" : ", caches of ",
                    figure_member(cache, "size") / 1024);
    }
    return formatted("%.0f cores at %.1f GHz%s%s", figure_member(context, "num_cpus"),
                     figure_member(context, "mhz_per_cpu") / 1000, caches, *caches ? " KiB" : "");
}

double run_time(const json_t *context) {
    if (json_object_get(context, "unix_time")) {
        return figure_member(context, "unix_time");
    }
    struct tm parts = {0};
    const char *rest = strptime(text_member(context, "date"), "%Y-%m-%dT%H:%M:%S", &parts);
    struct tm zone = {0};
    return rest ? (double)(timegm(&parts) - (strptime(rest, "%z", &zone) ? zone.tm_gmtoff : 0)) : 0;
}
