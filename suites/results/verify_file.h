// What the file of a verify run and a baseline hold. Shapes and families stay names here, so that a report
// can show those of another build. storage.h converts to and from `results`.
#ifndef SUITES_RESULTS_VERIFY_FILE_H
#define SUITES_RESULTS_VERIFY_FILE_H

#include "formats/results/context.h"
#include "formats/results/document.h"
#include "results.h"

typedef struct error_bin {
    double lower_end, worst_error;
} error_bin;

typedef LIST_OF(error_bin) error_bin_list;

typedef struct stored_cell {
    char *shape, *family;
    bool passed, excused;
    char *lacks_force; // Or null.
    double counts[COUNT_KINDS];
    uint64_t faults[FAULT_COUNT];
    uint64_t answer_hash, verdict_hash;
    finding worst, first_undecided, first_newly_gross;
    error_bin_list by_gap, by_distance;
} stored_cell;

typedef struct stored_exception {
    char *shape, *family;
    double faults, worst_error;
    unsigned fault_kinds;
    bool lacks_rays;
    char *rays; // As fault_list_text() writes them. null outside a baseline.
} stored_exception;

typedef LIST_OF(stored_exception) exception_list;

// A distinct failure in words, for readers. Merging works from the groups.
typedef struct stored_failure {
    char *shape, *words;
    double rays;
} stored_failure;

typedef struct gap_bin {
    double counts[DISPUTE_KINDS];
    double gap;
} gap_bin;

typedef struct stored_rival_stats {
    char *shape;
    double counts[DISPUTE_KINDS];
    LIST_OF(gap_bin) by_gap;
    disagreement examples[DISPUTE_KINDS];
} stored_rival_stats;

typedef struct shard_number {
    int index, count; // From 1; 0 of 0 for a whole run.
} shard_number;

typedef struct verify_file {
    bool passed;
    double limit;
    run_settings run;
    shard_number shard;
    exception_list exceptions;
    LIST_OF(stored_failure) failures;
    LIST_OF(stored_cell) cells;
    LIST_OF(group) groups;
    LIST_OF(stored_rival_stats) rival_by_shape;
    run_context context; // Only in a history.
} verify_file;

extern const document_format VERIFY_FORMAT;
void free_verify_file(verify_file *file);
bool is_dated(const verify_file *file);

// Reads what a report shows, and refuses only a newer version or a file with nothing to show. The zeroed file
// must be freed either way.
bool read_verify_outline(json_t *document, const char *path, verify_file *file, problem *why);

typedef struct baseline_file {
    run_settings run;
    exception_list exceptions;
    text_list unknown_families; // They came after it was recorded.
} baseline_file;

extern const document_format BASELINE_FORMAT;
void free_baseline_file(baseline_file *file);

#endif
