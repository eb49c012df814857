#include "collection.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/timings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *kernel_label(const json_t *verification) {
    const json_t *run = json_object_get(verification, "run");
    const json_t *shard = json_object_get(verification, "shard");
    const char *rival = text_member(run, "against");
    // Format version 1 has the flags only in a history's context.
    const char *flags = json_object_get(run, "flags")
                            ? text_member(run, "flags")
                            : text_member(json_object_get(verification, "context"), "kernel_flags");
    char part[32] = "";
    if (json_is_array(shard)) {
        append_text(part, sizeof part, ", shard %.0f", figure_value(json_array_get(shard, 0)));
    }
    return formatted("%s%s%s%s%s, %s%s%s", text_member(run, "kernel"), *flags ? " " : "", flags,
                     *rival ? " against " : "", rival, text_member(run, "method"),
                     has_text(run, "bound", "formula") ? ", formula bound" : "", part);
}

const char *shape_in(const json_t *verification, const json_t *item) {
    const char *scene = text_member(json_object_get(verification, "run"), "scene_name");
    return *scene ? scene : text_member(item, "shape");
}

standing standing_of(const json_t *verification, const char *shape) {
    standing s = {.passed = true};
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(verification, "cells"), i, cell) {
        if (!shape || strcmp(shape_in(verification, cell), shape) == 0) {
            double error = figure_member(json_object_get(cell, "worst"), "error");
            s.worst = fmax(s.worst, error);
            s.worst_aimed = has_text(cell, "family", "aimed") ? error : s.worst_aimed;
            s.rays += figure_member(cell, "rays");
            s.faults += figure_member(cell, "faults");
            s.passed &= json_is_true(json_object_get(cell, "passed"));
        }
    }
    return s;
}

static bool is_later(const json_t *context, const json_t *than) {
    return !than || run_time(context) >= run_time(than);
}

// All that makes a run the repeat of another, whatever has become of the kernel. The caller frees it.
static char *settings_of(const json_t *verification, json_t *shapes) {
    static const char *const SETTINGS[] = {"range", "march",  "seed", "rays",   "input",         "families",
                                           "walk",  "shapes", "isa",  "device", "device_options"};
    json_t *list = json_pack("[O]", shapes);
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        json_t *setting = json_object_get(json_object_get(verification, "run"), SETTINGS[i]);
        json_array_append(list, setting ? setting : json_null());
    }
    char *text = must_have(json_dumps(list, 0));
    json_decref(list);
    return text;
}

// A run gives way to a later one of another commit, but a failure never gives way to a pass of the same code.
static bool replaces(const json_t *run, const json_t *earlier) {
    const json_t *contexts[] = {json_object_get(run, "context"), json_object_get(earlier, "context")};
    bool passes[] = {json_is_true(json_object_get(run, "passed")),
                     json_is_true(json_object_get(earlier, "passed"))};
    bool is_same_code = earlier && has_text(contexts[0], "commit", text_member(contexts[1], "commit")) &&
                        has_text(json_object_get(run, "run"), "fingerprint",
                                 text_member(json_object_get(earlier, "run"), "fingerprint"));
    return is_same_code && passes[0] != passes[1] ? passes[1] : is_later(contexts[0], contexts[1]);
}

static void note_worst_errors(collection *all, const json_t *document, json_t *shapes, const char *label) {
    const json_t *range = json_object_get(json_object_get(document, "run"), "range");
    const char *shape = NULL;
    json_t *unused = NULL;
    json_object_foreach(shapes, shape, unused) {
        char *name = formatted("%s, %s, sizes %g:%g, distance %g, offset %g", shape, label,
                               figure_member(range, "min_size"), figure_member(range, "max_size"),
                               figure_member(range, "max_distance"), figure_member(range, "max_offset"));
        note_in_history(all->history, name, "worst error", json_object_get(document, "context"),
                        standing_of(document, shape).worst);
        free(name);
    }
}

// Only runs of a history have a date. Any other is shown for itself, so that no failure hides behind a pass.
static void add_verification(collection *all, json_t *document, const char *path) {
    bool is_dated = json_object_get(document, "context") != NULL;
    char *label = kernel_label(document);
    json_t *shapes = json_object();
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(document, "cells"), i, cell) {
        json_object_set_new(shapes, shape_in(document, cell), json_true());
    }
    if (is_dated) {
        note_worst_errors(all, document, shapes, label);
    }
    char *settings = settings_of(document, shapes);
    char *key = formatted("%s\n%s", label, is_dated ? settings : path);
    if (replaces(document, json_object_get(all->verifications, key))) {
        json_object_set_nocheck(all->verifications, key, document);
    }
    json_object_update_new(all->shapes, shapes);
    free(key);
    free(settings);
    free(label);
}

// A case of another project's has a name with no such parts.
static void add_name_parts(json_t *timing, const char *name) {
    static const char *const PARTS[] = {"shape", "method", "family", "kernel", "call", "rays"};
    size_t slashes = 0;
    for (const char *c = name; *c; c++) {
        slashes += *c == '/';
    }
    for (size_t part = 0; part < COUNT_OF(PARTS) && slashes + 1 == COUNT_OF(PARTS); part++) {
        size_t length = strcspn(name, "/");
        json_object_set_new(timing, PARTS[part], json_stringn(name, length));
        name += length + (name[length] != '\0');
    }
}

static void add_timings(collection *all, const json_t *document) {
    json_t *context = json_object_get(document, "context");
    json_t *fresh = timings_in(document);
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(fresh, name, timing) {
        note_in_history(all->history, name, "ns", context, figure_member(timing, "ns"));
        for (const char *const *signal = SIGNALS; *signal; signal++) {
            if (json_object_get(timing, *signal)) {
                note_in_history(all->history, name, *signal, context, figure_member(timing, *signal));
            }
        }
        if (is_later(context, json_object_get(json_object_get(all->timings, name), "context"))) {
            json_object_set(timing, "context", context);
            json_object_set(all->timings, name, timing);
        }
    }
    json_decref(fresh);
}

static bool add_result(collection *all, const char *path, bool named, problem *why) {
    result_kind kind = NOT_A_RESULT;
    json_t *document = read_result(path, &kind, why);
    if (kind == VERIFY_RESULT) {
        add_verification(all, document, path);
    } else if (kind == BENCH_RESULT) {
        add_timings(all, document);
    } else if (kind != NOT_A_RESULT) {
        json_array_append(kind == COMPARE_RESULT ? all->comparisons : all->studies, document);
    }
    json_decref(document);
    // Other JSON files may lie in a folder, but one that is named must be a result.
    return document && (kind != NOT_A_RESULT || !named ||
                        FAIL(why, "%s: not a result of raygauge's --json, nor Google Benchmark's", path));
}

// The plots of an earlier report are no pictures.
static void add_picture(collection *all, const char *path) {
    char *script = formatted("%.*sgp", (int)(strlen(path) - strlen("png")), path);
    if (access(script, F_OK) != 0) {
        json_array_append_new(all->pictures, json_string_nocheck(path));
    }
    free(script);
}

// One damaged file in a folder does not keep the others from being reported.
static bool add_path(collection *all, const char *path, problem *why) {
    char **files = list_files(path, ".json");
    if (!files && has_extension(path, ".png")) {
        add_picture(all, path);
        return true;
    }
    if (!files) {
        return add_result(all, path, true, why);
    }
    for (char **file = files; *file; file++) {
        problem damage;
        if (!add_result(all, *file, false, &damage)) {
            fprintf(stderr, "raygauge: left out of the report: %s\n", damage.text);
            json_array_append_new(all->damaged, json_text(damage.text));
        }
    }
    free_list(files);
    files = list_files(path, ".png");
    for (char **file = files; file && *file; file++) {
        add_picture(all, *file);
    }
    free_list(files);
    return true;
}

bool collect_results(const char *const *paths, size_t count, collection *all, problem *why) {
    *all = (collection){json_object(), json_object(), json_object(), json_object(), json_array(),
                        json_array(),  json_array(),  json_array(),  new_history()};
    for (size_t i = 0; i < count; i++) {
        if (!add_path(all, paths[i], why)) {
            return false;
        }
    }
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(all->timings, name, timing) {
        add_name_parts(timing, name);
        const json_t *context = json_object_get(timing, "context");
        char *machine = machine_of(context);
        char *setting = formatted("%s, %s", machine, text_member(context, "compiler"));
        json_object_set_new(all->machines, setting, json_true());
        free(setting);
        free(machine);
        if (json_object_get(timing, "shape")) {
            json_object_set_new(all->shapes, text_member(timing, "shape"), json_true());
        }
    }
    return json_object_size(all->verifications) + json_object_size(all->timings) +
                   json_array_size(all->comparisons) + json_array_size(all->studies) +
                   json_array_size(all->pictures) >
               0 ||
           FAIL(why, "%s: found no results", paths[0]);
}

void free_collection(collection *all) {
    json_t *held[] = {all->verifications, all->timings, all->machines, all->shapes,
                      all->comparisons,   all->studies, all->pictures, all->damaged};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        json_decref(held[i]);
    }
    free_history(all->history);
}
