#include "verify_file.h"

#include "finding_json.h"
#include "formats/vocabulary.h"

#include <inttypes.h>
#include <stdlib.h>

static const char CELLS[] = "cells";
static const char LIMIT[] = "limit";
static const char WORST[] = "worst";
static const char PLAINEST[] = "plainest";
static const char LISTED_RAYS[] = "rays";

// A name that is kept as text, and makes sense if the enumeration has it.
static json_t *write_name(const value_type *type, const void *value) {
    (void)type;
    return write_value(&TEXT_TYPE, value);
}

static bool read_name(const value_type *type, json_t *json, void *value, json_reader *in) {
    read_value_into(&TEXT_TYPE, json, value, in);
    return in->skips_details || enumerator_named(type->item, *(char **)value) >= 0;
}

static void release_name(const value_type *type, void *value) {
    (void)type;
    release_value(&TEXT_TYPE, value);
}

static const value_type SHAPE_NAME_TYPE = {write_name, read_name, release_name, .item = &KIND_TYPE};
static const value_type FAMILY_NAME_TYPE = {write_name, read_name, release_name, .item = &SOURCE_TYPE};

// Cells

SCALAR_FUNCTIONS(hash, uint64_t, json_sprintf("%016" PRIx64, x), strtoull(text_value(json), nullptr, 16),
                 true)
static const value_type HASH_TYPE = {SCALAR(hash, uint64_t)};

SCALAR_FUNCTIONS(nonzero, uint64_t, x > 0 ? json_integer((json_int_t)x) : nullptr,
                 (uint64_t)json_integer_value(json), true)
static const value_type NONZERO_COUNT_TYPE = {SCALAR(nonzero, uint64_t)};
static const value_type FAULT_COUNTS_TYPE = {ARRAY_BY_NAME(&NONZERO_COUNT_TYPE, name_of_fault, FAULT_COUNT)};

static const record_field ERROR_BIN_FIELDS[] = {
    FIELD(error_bin, lower_end, nullptr),
    FIELD(error_bin, worst_error, nullptr),
    {0},
};
static const value_type ERROR_BIN_TYPE = {TUPLE(error_bin, ERROR_BIN_FIELDS)};
static const value_type ERROR_BINS_TYPE = {LIST(&ERROR_BIN_TYPE)};

#define COUNT_FIELD(which, key, flags) FIELD_AS(&COUNT_TYPE, stored_cell, counts[which], key, flags)

static const record_field COUNT_FIELDS[] = {
    COUNT_FIELD(RAYS, "rays", REQUIRED),
    COUNT_FIELD(FAULTY, "faults", REQUIRED),
    COUNT_FIELD(UNDECIDED, "undecided", REQUIRED),
    COUNT_FIELD(FORCED_HITS, "forced_hits", REQUIRED),
    COUNT_FIELD(FORCED_MISSES, "forced_misses", REQUIRED),
    COUNT_FIELD(UNRESOLVED, "unresolved", REQUIRED),
    COUNT_FIELD(INVALID, "invalid", REQUIRED),
    COUNT_FIELD(FORMS_DIFFER, "forms_differ", REQUIRED),
    COUNT_FIELD(BY_MPFR, "judged_by_mpfr", REQUIRED),
    COUNT_FIELD(INVALID_RAYS, "invalid_rays", REQUIRED | NEW_IN_VERSION_2),
    COUNT_FIELD(APPEARED, "faults_not_in_baseline", REQUIRED | NEW_IN_VERSION_2),
    COUNT_FIELD(NEWLY_GROSS, "newly_gross", REQUIRED | NEW_IN_VERSION_2),
    {0},
};
static_assert(COUNT_OF(COUNT_FIELDS) == COUNT_KINDS + 1, "every count is stored");
static const value_type COUNTS_TYPE = {RECORD(stored_cell, COUNT_FIELDS)};

static const record_field CELL_FIELDS[] = {
    FIELD_AS(&SHAPE_NAME_TYPE, stored_cell, shape, "shape", REQUIRED),
    FIELD_AS(&FAMILY_NAME_TYPE, stored_cell, family, "family", REQUIRED),
    FIELD(stored_cell, passed, "passed"),
    FIELD(stored_cell, excused, "excused", DETAIL),
    FIELD_AS(&TEXT_OR_NULL_TYPE, stored_cell, lacks_force, "lacks_force", DETAIL),
    {0, &COUNTS_TYPE},
    FIELD_AS(&FAULT_COUNTS_TYPE, stored_cell, faults, "fault_kinds", REQUIRED | DETAIL),
    FIELD_AS(&HASH_TYPE, stored_cell, answer_hash, "answer_hash", DETAIL),
    FIELD_AS(&HASH_TYPE, stored_cell, verdict_hash, "verdict_hash", DETAIL),
    FIELD_AS(&FINDING_TYPE, stored_cell, worst, WORST, REQUIRED),
    FIELD_AS(&FINDING_TYPE, stored_cell, first_undecided, "first_undecided", REQUIRED | DETAIL),
    FIELD_AS(&ERROR_BINS_TYPE, stored_cell, by_gap, "by_gap"),
    FIELD_AS(&ERROR_BINS_TYPE, stored_cell, by_distance, "by_distance"),
    FIELD_AS(&FINDING_TYPE, stored_cell, first_newly_gross, "first_newly_gross", DETAIL),
    {0},
};

static const char *damage_in_cell(const void *record) {
    const stored_cell *c = record;
    bool has_worst = is_finding(&c->worst) && strcmp(shape_name(c->worst.shape.kind), c->shape) == 0;
    bool lacks_undecided = c->counts[UNDECIDED] > 0 && !is_finding(&c->first_undecided);
    return has_worst && !lacks_undecided ? nullptr : WORST;
}

static const value_type CELL_TYPE = {RECORD(stored_cell, CELL_FIELDS), .damage_in = damage_in_cell};
static const value_type CELLS_TYPE = {LIST(&CELL_TYPE)};

// Failures

static const record_field FAILURE_FIELDS[] = {
    FIELD(stored_failure, shape, "shape"),
    FIELD(stored_failure, words, "words"),
    FIELD_AS(&COUNT_TYPE, stored_failure, rays, "rays"),
    {0},
};
static const value_type FAILURE_TYPE = {RECORD(stored_failure, FAILURE_FIELDS)};
static const value_type FAILURES_TYPE = {LIST(&FAILURE_TYPE)};

static const record_field GROUP_FIELDS[] = {
    FIELD(group, count, "count", REQUIRED),
    FIELD(group, always, "always", REQUIRED),
    FIELD(group, least_distance, "least_distance"),
    FIELD(group, least_offset, "least_offset"),
    FIELD(group, least_size, "least_size"),
    FIELD(group, most_size, "most_size"),
    FIELD_AS(&FINDING_TYPE, group, plainest, PLAINEST),
    {0},
};

static const char *damage_in_group(const void *record) {
    return is_finding(&((const group *)record)->plainest) ? nullptr : PLAINEST;
}

static const value_type GROUP_TYPE = {RECORD(group, GROUP_FIELDS), .damage_in = damage_in_group};
static const value_type GROUPS_TYPE = {LIST(&GROUP_TYPE)};

// The rival

static const char *name_of_dispute(int kind) {
    return DISPUTE_KEYS[kind];
}

// Answers that are the same have no example.
static const char *name_of_example(int index) {
    return DISPUTE_KEYS[EXCUSED_VALUES + index];
}

static const value_type DISPUTE_COUNTS_TYPE = {ARRAY_BY_NAME(&COUNT_TYPE, name_of_dispute, DISPUTE_KINDS)};

static const record_field GAP_BIN_FIELDS[] = {
    FIELD_AS(&DISPUTE_COUNTS_TYPE, gap_bin, counts, nullptr),
    FIELD(gap_bin, gap, "gap"),
    {0},
};
static const value_type GAP_BIN_TYPE = {RECORD(gap_bin, GAP_BIN_FIELDS)};
static const value_type GAP_BINS_TYPE = {LIST(&GAP_BIN_TYPE)};

static const record_field EXAMPLE_FIELDS[] = {
    FIELD_AS(&FINDING_TYPE, disagreement, first, nullptr),
    FIELD_AS(&FINDING_TYPE, disagreement, rival, nullptr),
    {0},
};
static const value_type EXAMPLE_TYPE = {TUPLE(disagreement, EXAMPLE_FIELDS)};
static const value_type EXAMPLES_TYPE = {
    ARRAY_BY_NAME(&EXAMPLE_TYPE, name_of_example, DISPUTE_KINDS - EXCUSED_VALUES)};

static const record_field RIVAL_STATS_FIELDS[] = {
    FIELD_AS(&SHAPE_NAME_TYPE, stored_rival_stats, shape, "shape", REQUIRED),
    FIELD_AS(&DISPUTE_COUNTS_TYPE, stored_rival_stats, counts, "counts"),
    FIELD_AS(&GAP_BINS_TYPE, stored_rival_stats, by_gap, "by_gap"),
    FIELD_AS(&EXAMPLES_TYPE, stored_rival_stats, examples[EXCUSED_VALUES], "examples", DETAIL),
    {0},
};

// A bin that is missing lacks its first count.
static const char *damage_in_rival_stats(const void *record) {
    return ((const stored_rival_stats *)record)->by_gap.count < BINS ? DISPUTE_KEYS[0] : nullptr;
}

static const value_type RIVAL_STATS_TYPE = {RECORD(stored_rival_stats, RIVAL_STATS_FIELDS),
                                            .damage_in = damage_in_rival_stats};
static const value_type RIVAL_BY_SHAPE_TYPE = {LIST(&RIVAL_STATS_TYPE)};

// Exceptions

// One bit for each kind of fault, as a list of their names.
static json_t *write_fault_kinds(const value_type *type, const void *value) {
    json_t *names = json_array();
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        if (*(const unsigned *)value >> kind & 1) {
            json_array_append_new(names, write_value(type->item, &kind));
        }
    }
    return names;
}

static bool read_fault_kinds(const value_type *type, json_t *json, void *value, json_reader *in) {
    bool all_known = true;
    for (size_t i = 0; i < json_array_size(json); i++) {
        int kind = 0;
        all_known &= read_value_into(type->item, json_array_get(json, i), &kind, in);
        *(unsigned *)value |= 1U << kind;
    }
    return all_known;
}

static const value_type FAULT_KINDS_TYPE = {write_fault_kinds, read_fault_kinds, .item = &FAULT_TYPE};

static bool lacks_rays(const void *record) {
    return ((const stored_exception *)record)->lacks_rays;
}

static const record_field EXCEPTION_FIELDS[] = {
    FIELD_AS(&SHAPE_NAME_TYPE, stored_exception, shape, "shape", REQUIRED),
    FIELD_AS(&FAMILY_NAME_TYPE, stored_exception, family, "family", REQUIRED),
    FIELD_AS(&COUNT_TYPE, stored_exception, faults, "faults", REQUIRED),
    FIELD(stored_exception, worst_error, "worst_error", REQUIRED),
    FIELD_AS(&FAULT_KINDS_TYPE, stored_exception, fault_kinds, "fault_kinds", REQUIRED | DETAIL),
    FIELD(stored_exception, lacks_rays, "lacks_rays", DETAIL, lacks_rays),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, stored_exception, rays, LISTED_RAYS, DETAIL),
    {0},
};

static const char *damage_in_exception(const void *record) {
    const stored_exception *recorded = record;
    fault_list list = {0};
    bool is_sound =
        !recorded->rays || (read_fault_list(recorded->rays, &list) && (double)list.count == recorded->faults);
    free(list.rays);
    return is_sound ? nullptr : LISTED_RAYS;
}

static const value_type EXCEPTION_TYPE = {RECORD(stored_exception, EXCEPTION_FIELDS),
                                          .damage_in = damage_in_exception};
static const value_type EXCEPTIONS_TYPE = {LIST(&EXCEPTION_TYPE)};

// The files

static const record_field SHARD_FIELDS[] = {
    FIELD(shard_number, index, nullptr),
    FIELD(shard_number, count, nullptr),
    {0},
};

static json_t *write_shard_or_null(const value_type *type, const void *value) {
    return ((const shard_number *)value)->count > 0 ? write_tuple(type, value) : json_null();
}

static const value_type SHARD_TYPE = {write_shard_or_null, read_tuple, .fields = SHARD_FIELDS};

static bool has_rival(const void *file) {
    return ((const verify_file *)file)->run.rival != nullptr;
}

static bool has_context(const void *file) {
    return ((const verify_file *)file)->context.commit != nullptr;
}

static const record_field VERIFY_FIELDS[] = {
    FIELD(verify_file, passed, "passed"),
    FIELD(verify_file, limit, LIMIT),
    FIELD_AS(&SETTINGS_TYPE, verify_file, run, "run", REQUIRED),
    FIELD_AS(&SHARD_TYPE, verify_file, shard, "shard"),
    FIELD_AS(&EXCEPTIONS_TYPE, verify_file, exceptions, "exceptions", REQUIRED),
    FIELD_AS(&FAILURES_TYPE, verify_file, failures, "failures"),
    FIELD_AS(&CELLS_TYPE, verify_file, cells, CELLS, REQUIRED),
    FIELD_AS(&GROUPS_TYPE, verify_file, groups, "groups", REQUIRED | DETAIL),
    FIELD_AS(&RIVAL_BY_SHAPE_TYPE, verify_file, rival_by_shape, "contests", REQUIRED, has_rival),
    FIELD_AS(&CONTEXT_TYPE, verify_file, context, "context", .applies = has_context),
    {0},
};
static const value_type VERIFY_TYPE = {RECORD(verify_file, VERIFY_FIELDS)};

const document_format VERIFY_FORMAT = {"raygauge-verify", &VERIFY_TYPE};

void free_verify_file(verify_file *file) {
    release_value(&VERIFY_TYPE, file);
}

bool is_dated(const verify_file *file) {
    return file->context.as_read != nullptr;
}

bool read_verify_outline(json_t *document, const char *path, verify_file *file, problem *why) {
    if (!read_document(document, path, &VERIFY_FORMAT, file, &(json_reader){.skips_details = true}, why)) {
        return false;
    }
    return (json_is_array(json_object_get(document, CELLS)) && file->limit > 0) ||
           FAIL(why, "%s: the file is damaged: it has no \"%s\" or no \"%s\"", path, CELLS, LIMIT);
}

static const record_field BASELINE_FIELDS[] = {
    FIELD_AS(&SETTINGS_TYPE, baseline_file, run, "run"),
    FIELD_AS(&EXCEPTIONS_TYPE, baseline_file, exceptions, "exceptions", REQUIRED),
    FIELD(baseline_file, unknown_families, "unknown_families", READ_ONLY),
    {0},
};
static const value_type BASELINE_TYPE = {RECORD(baseline_file, BASELINE_FIELDS)};

const document_format BASELINE_FORMAT = {"raygauge-baseline", &BASELINE_TYPE};

void free_baseline_file(baseline_file *file) {
    release_value(&BASELINE_TYPE, file);
}
