#include "storage.h"

#include "finding_json.h"
#include "formats/vocabulary.h"
#include "migration.h"

#include <stdlib.h>

// Only for the names in a file that is undamaged.
static int kind_named(const char *name) {
    return enumerator_named(&KIND_TYPE, name);
}

static int source_named(const char *name) {
    return enumerator_named(&SOURCE_TYPE, name);
}

static void store_counts(const uint64_t *counts, double *stored, size_t length) {
    for (size_t i = 0; i < length; i++) {
        stored[i] = (double)counts[i];
    }
}

static void load_counts(const double *stored, uint64_t *counts, size_t length) {
    for (size_t i = 0; i < length; i++) {
        counts[i] = (uint64_t)stored[i];
    }
}

static error_bin_list store_bins(const double bins[BINS], int first_power) {
    error_bin_list stored = {0};
    for (int bin = 0; bin < BINS; bin++) {
        if (bins[bin] >= 0) {
            APPEND(stored, (error_bin){ldexp(1, first_power + bin), bins[bin]});
        }
    }
    return stored;
}

static void load_bins(const error_bin_list *stored, double bins[BINS], int first_power) {
    for (size_t i = 0; i < stored->count; i++) {
        for (int bin = 0; bin < BINS; bin++) {
            if (stored->items[i].lower_end == ldexp(1, first_power + bin)) {
                bins[bin] = stored->items[i].worst_error;
            }
        }
    }
}

static stored_cell store_cell(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    stored_cell stored = {.shape = utf8_copy(shape_name(kind)),
                          .family = utf8_copy(source_name(source)),
                          .passed = cell_passes(r, kind, source),
                          .excused = is_excused(r, kind, source),
                          .lacks_force = utf8_copy(lacks_force(r, kind, source)),
                          .answer_hash = c->answer_hash,
                          .verdict_hash = c->verdict_hash,
                          .worst = c->worst,
                          .first_undecided = c->first_undecided,
                          .first_newly_gross = c->first_newly_gross,
                          .by_gap = store_bins(c->by_gap, FIRST_GAP_POWER),
                          .by_distance = store_bins(c->by_distance, FIRST_DISTANCE_POWER)};
    store_counts(c->counts, stored.counts, COUNT_KINDS);
    memcpy(stored.faults, c->faults, sizeof stored.faults);
    return stored;
}

static void load_cell(const stored_cell *stored, results *r) {
    cell *c = &r->cells[kind_named(stored->shape)][source_named(stored->family)];
    load_counts(stored->counts, c->counts, COUNT_KINDS);
    memcpy(c->faults, stored->faults, sizeof c->faults);
    c->answer_hash = stored->answer_hash;
    c->verdict_hash = stored->verdict_hash;
    c->worst = stored->worst;
    c->first_undecided = stored->first_undecided;
    c->first_newly_gross = stored->first_newly_gross;
    load_bins(&stored->by_gap, c->by_gap, FIRST_GAP_POWER);
    load_bins(&stored->by_distance, c->by_distance, FIRST_DISTANCE_POWER);
}

static stored_rival_stats store_rival_stats(const rival_stats *c, rg_kind kind) {
    stored_rival_stats stored = {utf8_copy(shape_name(kind))};
    store_counts(c->counts, stored.counts, DISPUTE_KINDS);
    for (int bin = 0; bin < BINS; bin++) {
        gap_bin each = {.gap = ldexp(1, FIRST_GAP_POWER + bin)};
        store_counts(c->by_gap[bin], each.counts, DISPUTE_KINDS);
        APPEND(stored.by_gap, each);
    }
    memcpy(stored.examples, c->examples, sizeof stored.examples);
    return stored;
}

static void load_rival_stats(const stored_rival_stats *stored, results *r) {
    rival_stats *c = &r->rival_by_shape[kind_named(stored->shape)];
    load_counts(stored->counts, c->counts, DISPUTE_KINDS);
    for (int bin = 0; bin < BINS; bin++) {
        load_counts(stored->by_gap.items[bin].counts, c->by_gap[bin], DISPUTE_KINDS);
    }
    memcpy(c->examples, stored->examples, sizeof c->examples);
}

static exception_list store_exceptions(const results *r, bool with_rays) {
    exception_list list = {0};
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const exception *recorded = &r->exceptions[kind][source];
            if (recorded->summary.faults == 0) {
                continue;
            }
            stored_exception stored = {.shape = utf8_copy(shape_name(kind)),
                                       .family = utf8_copy(source_name(source)),
                                       .faults = (double)recorded->summary.faults,
                                       .worst_error = recorded->summary.error,
                                       .fault_kinds = recorded->summary.kinds,
                                       .lacks_rays = recorded->lacks_rays,
                                       .rays = with_rays ? fault_list_text(&r->cells[kind][source].faulty)
                                                         : nullptr};
            APPEND(list, stored);
        }
    }
    return list;
}

static void load_exceptions(const exception_list *list, results *r) {
    for (size_t i = 0; i < list->count; i++) {
        const stored_exception *stored = &list->items[i];
        exception *recorded = &r->exceptions[kind_named(stored->shape)][source_named(stored->family)];
        free(recorded->rays.rays);
        *recorded = (exception){{(uint64_t)stored->faults, stored->worst_error, stored->fault_kinds},
                                .lacks_rays = stored->lacks_rays};
        if (stored->rays) {
            read_fault_list(stored->rays, &recorded->rays);
        }
    }
}

static void add_failure(verify_file *file, rg_kind kind, const char *words, uint64_t rays) {
    APPEND(file->failures, (stored_failure){utf8_copy(shape_name(kind)), utf8_copy(words), (double)rays});
}

static void store_failures(const results *r, verify_file *file) {
    size_t count = 0;
    group *distinct = distinct_groups(&r->groups, &count);
    for (size_t i = 0; i < count; i++) {
        char words[512];
        describe_group(&distinct[i], words, sizeof words);
        add_failure(file, distinct[i].plainest.shape.kind, words, distinct[i].count);
    }
    free(distinct);
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (proves_nothing(r, kind)) {
            add_failure(file, kind, proves_nothing(r, kind), total_of(r, kind).counts[RAYS]);
        }
        uint64_t wrong = r->rival_by_shape[kind].counts[RIVAL_WRONG];
        if (wrong > 0) {
            add_failure(file, kind, "the rival is wrong where the first kernel is right", wrong);
        }
    }
}

verify_file file_of_results(const results *r) {
    verify_file file = {.passed = results_pass(r),
                        .limit = ERROR_LIMIT,
                        .run = copy_settings(&r->run),
                        .shard = {r->shard, r->shards},
                        .exceptions = store_exceptions(r, false)};
    store_failures(r, &file);
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0) {
                APPEND(file.cells, store_cell(r, kind, source));
            }
        }
        if (r->run.rival && total_of(r, kind).counts[RAYS] > 0) {
            APPEND(file.rival_by_shape, store_rival_stats(&r->rival_by_shape[kind], kind));
        }
    }
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        if (r->groups.slots[i].count > 0) {
            APPEND(file.groups, r->groups.slots[i]);
        }
    }
    return file;
}

static results *results_of_file(const verify_file *file) {
    results *r = new_results(copy_settings(&file->run));
    r->shard = file->shard.index;
    r->shards = file->shard.count;
    load_exceptions(&file->exceptions, r);
    for (size_t i = 0; i < file->cells.count; i++) {
        load_cell(&file->cells.items[i], r);
    }
    for (size_t i = 0; i < file->groups.count; i++) {
        add_group(&r->groups, &file->groups.items[i]);
    }
    for (size_t i = 0; i < file->rival_by_shape.count && file->run.rival; i++) {
        load_rival_stats(&file->rival_by_shape.items[i], r);
    }
    return r;
}

bool write_results(const char *path, const results *r, problem *why) {
    verify_file file = file_of_results(r);
    bool written = write_document(path, &VERIFY_FORMAT, &file, why);
    free_verify_file(&file);
    return written;
}

static bool read_file(const char *path, const document_format *format, void *file, json_reader *in,
                      problem *why) {
    json_t *document = read_json(path, 0, nullptr, why);
    bool read = document && read_document(document, path, format, file, in, why);
    json_decref(document);
    return read;
}

results *read_results(const char *path, problem *why) {
    verify_file file = {0};
    json_reader in = {0};
    results *r = nullptr;
    if (read_file(path, &VERIFY_FORMAT, &file, &in, why) && check_undamaged(&in, path, why)) {
        if (in.is_version_1) {
            migrate_results(&file);
        }
        r = results_of_file(&file);
    }
    free_verify_file(&file);
    return r;
}

bool write_baseline(const char *path, const results *r, problem *why) {
    baseline_file file = {settings_for_baseline(&r->run), store_exceptions(r, true)};
    bool written = write_document(path, &BASELINE_FORMAT, &file, why);
    free_baseline_file(&file);
    return written;
}

static bool check_same_settings(const run_settings *now, const run_settings *recorded, const char *path,
                                problem *why) {
    char *differs = difference_from_baseline(now, recorded);
    bool same = !differs ||
                FAIL(why, "%s was recorded with another setting of \"%s\"; use the same, or record it again",
                     path, differs);
    free(differs);
    return same;
}

bool read_baseline(const char *path, results *r, baseline_file *file, problem *why) {
    json_reader in = {0};
    if (!read_file(path, &BASELINE_FORMAT, file, &in, why) ||
        !check_same_settings(&r->run, &file->run, path, why) || !check_undamaged(&in, path, why)) {
        return false;
    }
    if (in.is_version_1) {
        migrate_baseline(file);
    }
    load_exceptions(&file->exceptions, r);
    return true;
}
