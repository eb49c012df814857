#include "bench.h"

#include "base/statistics.h"
#include "document.h"
#include "formats/name_set.h"

#include <math.h>
#include <string.h>

static const char CONTEXT[] = "context";
static const char ROWS[] = "benchmarks";
static const char RUN_NAME[] = "run_name";

static const record_field DEVICE_FIELDS[] = {
    FIELD_AS(&OPTIONAL_DOUBLE_TYPE, device_counters, ns, "device_ns"),
    FIELD_AS(&OPTIONAL_DOUBLE_TYPE, device_counters, with_transfers_ns, "device_with_transfers_ns"),
    FIELD_AS(&OPTIONAL_DOUBLE_TYPE, device_counters, bytes_per_second, "device_bytes_per_second"),
    FIELD_AS(&OPTIONAL_DOUBLE_TYPE, device_counters, bandwidth_share, "bandwidth_share"),
    {0},
};
static const value_type DEVICE_TYPE = {RECORD(device_counters, DEVICE_FIELDS)};

// Google Benchmark's own part of a row.
typedef struct bench_row {
    const char *name, *run_name, *run_type, *aggregate_name, *time_unit;
    double real_time, items_per_second;
    bool failed;
} bench_row;

static const record_field ROW_FIELDS[] = {
    FIELD(bench_row, name, "name"),
    FIELD(bench_row, run_name, RUN_NAME),
    FIELD(bench_row, run_type, "run_type"),
    FIELD(bench_row, aggregate_name, "aggregate_name"),
    FIELD(bench_row, time_unit, "time_unit"),
    FIELD(bench_row, real_time, "real_time"),
    FIELD(bench_row, items_per_second, "items_per_second"),
    FIELD(bench_row, failed, "error_occurred"),
    {0},
};
static const value_type ROW_TYPE = {RECORD(bench_row, ROW_FIELDS)};

// Our rows are no aggregates, and so need no run name.
static const char *const UNUSED_ROW_KEYS[] = {"family_index",     "per_family_instance_index",
                                              RUN_NAME,           "repetitions",
                                              "repetition_index", "threads",
                                              "iterations",       "cpu_time"};

static bench_row row_from_json(json_t *json) {
    bench_row row = {0};
    read_value_into(&ROW_TYPE, json, &row, &(json_reader){0});
    return row;
}

static double nanoseconds_in(const bench_row *row) {
    static const struct {
        const char *name;
        double ns;
    } UNITS[] = {{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}};
    if (row->items_per_second > 0) {
        return 1e9 / row->items_per_second;
    }
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (strcmp(row->time_unit, UNITS[i].name) == 0) {
            return row->real_time * UNITS[i].ns;
        }
    }
    return row->real_time;
}

typedef struct row_reader {
    bench_file *file;
    name_set names; // Of the file's timings, in their order.
    json_reader json;
} row_reader;

// A case has the counters of its first row.
static void add_sample(row_reader *in, const char *name, const bench_row *row, json_t *json) {
    double ns = nanoseconds_in(row);
    if (!(ns > 0 && isfinite(ns)) || row->failed) {
        return;
    }
    size_t place = add_name(&in->names, name);
    if (place == in->file->timings.count) {
        timing first = {must_have(strdup(name))};
        read_value_into(&SIGNALS_TYPE, json, &first.signals, &in->json);
        read_value_into(&DEVICE_TYPE, json, &first.device, &in->json);
        APPEND(in->file->timings, first);
    }
    APPEND(in->file->timings.items[place].samples, ns);
}

static void read_rows(row_reader *in, const json_t *rows) {
    LIST_OF(size_t) means = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        bench_row row = row_from_json(json_array_get(rows, i));
        if (strcmp(row.run_type, "aggregate") != 0) {
            add_sample(in, row.name, &row, json_array_get(rows, i));
        } else if (strcmp(row.aggregate_name, "mean") == 0) {
            APPEND(means, i);
        }
    }
    // Some files hold nothing but the aggregates.
    size_t repeated = in->file->timings.count;
    for (size_t i = 0; i < means.count; i++) {
        json_t *json = json_array_get(rows, means.items[i]);
        bench_row row = row_from_json(json);
        if (find_name(&in->names, row.run_name) >= repeated) {
            add_sample(in, row.run_name, &row, json);
        }
    }
    free(means.items);
}

bool is_bench_document(const json_t *document) {
    return json_is_array(json_object_get(document, ROWS));
}

static run_context context_of(const json_t *document) {
    run_context context = {0};
    read_value_into(&CONTEXT_TYPE, json_object_get(document, CONTEXT), &context, &(json_reader){0});
    return context;
}

bool read_bench_document(json_t *document, const char *path, bool skips_details, bench_file *file,
                         problem *why) {
    file->context = context_of(document);
    if (!check_format_version(file->context.format_version, path, why)) {
        return false;
    }
    row_reader in = {file, .json.skips_details = skips_details};
    read_rows(&in, json_object_get(document, ROWS));
    free_name_set(&in.names);
    for (size_t i = 0; i < file->timings.count; i++) {
        timing *t = &file->timings.items[i];
        t->ns = median_of_copy(t->samples.items, t->samples.count);
    }
    return true;
}

void free_timing(timing *t) {
    free(t->name);
    free(t->samples.items);
    free_signals(&t->signals);
}

void free_bench_file(bench_file *file) {
    free_context(&file->context);
    for (size_t i = 0; i < file->timings.count; i++) {
        free_timing(&file->timings.items[i]);
    }
    free(file->timings.items);
}

void list_counters(const case_signals *signals, const device_counters *device, counter_sink *sink,
                   void *context) {
    json_t *counters = write_value(&SIGNALS_TYPE, signals);
    if (device) {
        json_object_update_new(counters, write_value(&DEVICE_TYPE, device));
    }
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(counters, key, value) {
        if (json_is_number(value)) {
            sink(context, key, json_number_value(value));
        }
    }
    json_decref(counters);
}

void complete_bench_document(json_t *document, const run_context *context, signals_finder *signals_of,
                             const void *cases) {
    json_object_update_new(json_object_get(document, CONTEXT), write_value(&CONTEXT_TYPE, context));
    const case_signals *last = nullptr;
    size_t i = 0;
    json_t *row = nullptr;
    json_array_foreach(json_object_get(document, ROWS), i, row) {
        const case_signals *signals = signals_of(cases, row_from_json(row).name);
        if (signals && signals != last) {
            case_signals texts = no_signals();
            texts.faulty_rays = signals->faulty_rays;
            json_object_update_new(row, write_value(&SIGNALS_TYPE, &texts));
        }
        last = signals;
    }
}

json_t *lean_bench_document(const json_t *document) {
    json_t *lean = json_deep_copy(document);
    size_t i = 0;
    json_t *row = nullptr;
    json_array_foreach(json_object_get(lean, ROWS), i, row) {
        for (size_t k = 0; k < COUNT_OF(UNUSED_ROW_KEYS); k++) {
            json_object_del(row, UNUSED_ROW_KEYS[k]);
        }
    }
    return lean;
}

double time_of_bench_document(const json_t *document) {
    run_context context = context_of(document);
    double time = time_of_run(&context);
    free_context(&context);
    return time;
}
