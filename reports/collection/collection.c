#include "collection.h"

#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool add_verify_document(collection *all, json_t *document, const char *path, problem *why) {
    verify_file file = {0};
    if (!read_verify_outline(document, path, &file, why)) {
        free_verify_file(&file);
        return false;
    }
    add_verify_run(&all->runs, file, path, &all->shapes, &all->history);
    return true;
}

static bool add_bench_document(collection *all, json_t *document, const char *path, problem *why) {
    bench_file file = {0};
    bool read = read_bench_document(document, path, true, &file, why);
    if (read) {
        add_timed_cases(&all->cases, &file, &all->history);
    }
    free_bench_file(&file);
    return read;
}

static bool add_comparison(collection *all, json_t *document, const char *path, problem *why) {
    comparison compared = {0};
    bool read = read_document(document, path, &COMPARISON_FORMAT, &compared, &(json_reader){0}, why);
    if (read) {
        APPEND(all->comparisons, compared);
    }
    return read;
}

static bool add_study(collection *all, json_t *document, const char *path, problem *why) {
    study found = {0};
    bool read = read_document(document, path, &STUDY_FORMAT, &found, &(json_reader){0}, why);
    if (read) {
        APPEND(all->studies, found);
    }
    return read;
}

static bool add_document(collection *all, json_t *document, const char *path, bool named, problem *why) {
    if (has_format(document, &VERIFY_FORMAT)) {
        return add_verify_document(all, document, path, why);
    }
    if (has_format(document, &COMPARISON_FORMAT)) {
        return add_comparison(all, document, path, why);
    }
    if (has_format(document, &STUDY_FORMAT)) {
        return add_study(all, document, path, why);
    }
    if (is_bench_document(document)) {
        return add_bench_document(all, document, path, why);
    }
    // Other JSON files may lie in a folder, but one that is named must be a result.
    return check_format_version(format_version_of(document), path, why) &&
           (!named || FAIL(why, "%s: not a result of raygauge's --json, nor Google Benchmark's", path));
}

static bool add_result(collection *all, const char *path, bool named, problem *why) {
    json_t *document = read_json(path, 0, nullptr, why);
    bool added = document && add_document(all, document, path, named, why);
    json_decref(document);
    return added;
}

// The plots of an earlier report are no pictures.
static void add_picture(collection *all, const char *path) {
    char *script = formatted("%.*sgp", (int)(strlen(path) - strlen("png")), path);
    if (access(script, F_OK) != 0) {
        APPEND(all->pictures, formatted("%s", path));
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
            APPEND(all->damaged, utf8_copy(damage.text));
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
    *all = (collection){0};
    for (size_t i = 0; i < count; i++) {
        if (!add_path(all, paths[i], why)) {
            return false;
        }
    }
    for (size_t i = 0; i < all->cases.count; i++) {
        if (all->cases.items[i].is_ours) {
            add_name(&all->shapes, all->cases.items[i].shape);
        }
    }
    analyse_history(&all->history);
    size_t found = all->runs.count + all->cases.count + all->comparisons.count + all->studies.count +
                   all->pictures.count;
    return found > 0 || FAIL(why, "%s: found no results", paths[0]);
}

void free_collection(collection *all) {
    free_verify_runs(&all->runs);
    free_timed_cases(&all->cases);
    for (size_t i = 0; i < all->comparisons.count; i++) {
        free_comparison(&all->comparisons.items[i]);
    }
    free(all->comparisons.items);
    for (size_t i = 0; i < all->studies.count; i++) {
        free_study(&all->studies.items[i]);
    }
    free(all->studies.items);
    free_texts(&all->pictures);
    free_texts(&all->damaged);
    free_name_set(&all->shapes);
    free_history(&all->history);
}
