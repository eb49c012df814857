#include "collection.h"

#include "formats/files.h"
#include "formats/statistics.h"

#include <stdlib.h>
#include <string.h>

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

// The row with the parts of its name beside its counters, or NULL if the name is not one of ours.
static json_t *new_timing(json_t *row) {
    static const char *const PARTS[] = {"shape", "method", "family", "kernel", "call", "rays"};
    json_t *timing = json_copy(row);
    char *name = formatted("%s", text_member(row, "name"));
    char *rest = name;
    size_t part = 0;
    for (; part < COUNT_OF(PARTS) && rest; part++) {
        json_object_set_new(timing, PARTS[part], json_string(strsep(&rest, "/")));
    }
    if (part < COUNT_OF(PARTS) || rest) {
        json_decref(timing);
        timing = NULL;
    }
    free(name);
    return timing;
}

// A case that is in several files takes its time from the last.
static void add_timings(collection *all, const json_t *document) {
    json_t *fresh = json_object();
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach(json_object_get(document, "benchmarks"), i, row) {
        const char *name = text_member(row, "name");
        double rate = figure_member(row, "items_per_second");
        if (!(rate > 0) || strcmp(text_member(row, "run_type"), "aggregate") == 0) {
            continue;
        }
        if (!json_object_get(fresh, name) && json_object_set_new(fresh, name, new_timing(row)) == 0) {
            json_object_set_new(json_object_get(fresh, name), "samples", json_array());
        }
        json_t *timing = json_object_get(fresh, name);
        if (timing && json_array_append_new(json_object_get(timing, "samples"), json_real(1e9 / rate)) == 0) {
            json_object_set_new(timing, "ns", json_real(median_of(json_object_get(timing, "samples"))));
        }
    }
    json_object_update_new(all->timings, fresh);
    const json_t *context = json_object_get(document, "context");
    char *machine =
        formatted("%s, %s, %s, %s", text_member(context, "cpu_model"), text_member(context, "isa"),
                  text_member(context, "compiler"), text_member(context, "date"));
    json_object_set_new(all->machines, machine, json_true());
    free(machine);
}

// Other JSON files may lie in a folder, but one that is named must be a result.
static bool add_file(collection *all, const char *path, bool named, problem *why) {
    result_kind kind = NOT_A_RESULT;
    json_t *document = read_result(path, &kind, why);
    if (!document) {
        return false;
    }
    if (kind == VERIFY_RESULT) {
        json_array_append(all->verifications, document);
    } else if (kind == BENCH_RESULT) {
        add_timings(all, document);
    }
    json_decref(document);
    return kind != NOT_A_RESULT || !named ||
           FAIL(why, "%s: not a result of verify --json or bench --json", path);
}

static bool add_path(collection *all, const char *path, problem *why) {
    char **files = list_files(path, ".json");
    bool added = files || add_file(all, path, true, why);
    for (char **file = files; file && *file && added; file++) {
        added = add_file(all, *file, false, why);
    }
    free_list(files);
    return added;
}

bool collect_results(const char *const *paths, size_t count, collection *all, problem *why) {
    *all = (collection){json_array(), json_object(), json_object()};
    for (size_t i = 0; i < count; i++) {
        if (!add_path(all, paths[i], why)) {
            return false;
        }
    }
    return json_array_size(all->verifications) + json_object_size(all->timings) > 0 ||
           FAIL(why, "%s: found no results", paths[0]);
}

void free_collection(collection *all) {
    json_decref(all->verifications);
    json_decref(all->timings);
    json_decref(all->machines);
}

char *verification_label(const json_t *verification) {
    const json_t *run = json_object_get(verification, "run");
    bool formula = strcmp(text_member(run, "bound"), "formula") == 0;
    bool partial = json_is_array(json_object_get(verification, "shard"));
    return formatted("%s, %s%s%s", text_member(run, "kernel"), text_member(run, "method"),
                     formula ? ", formula bound" : "", partial ? ", one shard" : "");
}
