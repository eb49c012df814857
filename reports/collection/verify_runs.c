#include "verify_runs.h"

#include "base/text.h"

#include <stdlib.h>

static char *label_of(const verify_file *file) {
    const run_settings *run = &file->run;
    const char *rival = or_empty(run->rival);
    // Format version 1 has the flags only in a history's context.
    const char *flags = run->flags ? run->flags : file->context.kernel_flags;
    const char *bound_words = strcmp(run->bound, "formula") == 0 ? ", formula bound" : "";
    char shard[32] = "";
    if (file->shard.index != 0 || file->shard.count != 0) {
        append_text(shard, sizeof shard, ", shard %d", file->shard.index);
    }
    return formatted("%s%s%s%s%s, %s%s%s", run->kernel, *flags ? " " : "", flags, *rival ? " against " : "",
                     rival, run->method, bound_words, shard);
}

const char *shown_shape(const verify_run *run, const char *shape) {
    const char *scene = or_empty(run->file.run.scene_name);
    return *scene ? scene : shape;
}

bool is_shown_as(const verify_run *run, const char *shape, const char *shown) {
    return strcmp(shown_shape(run, shape), shown) == 0;
}

cell_totals totals_of(const verify_run *run, const char *shown) {
    cell_totals totals = {.passed = true};
    for (size_t i = 0; i < run->file.cells.count; i++) {
        const stored_cell *c = &run->file.cells.items[i];
        if (shown && !is_shown_as(run, c->shape, shown)) {
            continue;
        }
        totals.worst = fmax(totals.worst, c->worst.verdict.error);
        if (strcmp(c->family, source_name(FAMILY_AIMED)) == 0) {
            totals.worst_aimed = c->worst.verdict.error;
        }
        totals.rays += c->counts[RAYS];
        totals.faults += c->counts[FAULTY];
        totals.passed &= c->passed;
    }
    return totals;
}

static void note_worst_errors(history *h, const verify_run *run, const text_list *shapes) {
    const working_range *range = &run->file.run.range;
    run_stamp stamp = stamp_run(h, &run->file.context);
    for (size_t i = 0; i < shapes->count; i++) {
        char *name = formatted("%s, %s, sizes %g:%g, distance %g, offset %g", shapes->items[i], run->label,
                               range->min_size, range->max_size, range->max_distance, range->max_offset);
        note_in_history(h, name, "worst error", &stamp, totals_of(run, shapes->items[i]).worst);
        free(name);
    }
}

// Only runs of a history have a date. Any other is shown for itself, so that no failure hides behind a pass.
static char *key_of(const verify_run *run, const text_list *shapes, const char *path) {
    if (!is_dated(&run->file)) {
        return formatted("%s\n%s", run->label, path);
    }
    char *settings = repetition_key(&run->file.run, shapes);
    char *key = formatted("%s\n%s", run->label, settings);
    free(settings);
    return key;
}

// A run gives way to a later one of another commit, but a failure never gives way to a pass of the same code.
static bool replaces(const verify_file *file, const verify_file *earlier) {
    bool is_same_code = strcmp(file->context.commit, earlier->context.commit) == 0 &&
                        strcmp(or_empty(file->run.fingerprint), or_empty(earlier->run.fingerprint)) == 0;
    if (is_same_code && file->passed != earlier->passed) {
        return earlier->passed;
    }
    return time_of_run(&file->context) >= time_of_run(&earlier->context);
}

static void free_run(verify_run *run) {
    free_verify_file(&run->file);
    free(run->label);
}

void add_verify_run(verify_runs *runs, verify_file file, const char *path, name_set *shapes, history *h) {
    verify_run run = {file, label_of(&file)};
    name_set own_shapes = {0};
    for (size_t i = 0; i < file.cells.count; i++) {
        const char *shape = shown_shape(&run, file.cells.items[i].shape);
        add_name(&own_shapes, shape);
        add_name(shapes, shape);
    }
    if (is_dated(&file)) {
        note_worst_errors(h, &run, &own_shapes.names);
    }
    char *key = key_of(&run, &own_shapes.names, path);
    size_t place = add_name(&runs->keys, key);
    if (place == runs->count) {
        APPEND(*runs, run);
    } else if (replaces(&file, &runs->items[place].file)) {
        free_run(&runs->items[place]);
        runs->items[place] = run;
    } else {
        free_run(&run);
    }
    free(key);
    free_name_set(&own_shapes);
}

void free_verify_runs(verify_runs *runs) {
    for (size_t i = 0; i < runs->count; i++) {
        free_run(&runs->items[i]);
    }
    free(runs->items);
    free_name_set(&runs->keys);
}

size_t list_first_failures(const verify_runs *runs, run_failure *list, size_t most) {
    size_t count = 0;
    for (size_t rank = 0; rank < most; rank++) {
        for (size_t i = 0; i < runs->count && count < most; i++) {
            const verify_run *run = &runs->items[i];
            if (!run->file.passed && rank < run->file.failures.count) {
                list[count++] = (run_failure){run, &run->file.failures.items[rank]};
            }
        }
    }
    return count;
}
