// What a verify run finds. Results add up in any order, so threads and shards give the same totals.
#ifndef SUITES_RESULTS_H
#define SUITES_RESULTS_H

#include "families.h"
#include "formats/json.h"
#include "subjects/subject.h"

// Where rays come from: a family, or one of these.
enum { SOURCE_INPUT = FAMILY_COUNT, SOURCE_COUNT };

const char *source_name(int source);

// One ray with its shape, the kernel's answer and the verdict.
typedef struct finding {
    rg_shape shape; // RG_NO_SHAPE: there is no finding.
    rg_ray ray;
    answer given;
    verdict verdict;
    form form;
    int source;
    uint64_t index;
} finding;

#define COUNTS(X)                                                                                            \
    X(RAYS, "rays")                                                                                          \
    X(FAULTY, "faults")                                                                                      \
    X(UNDECIDED, "undecided")                                                                                \
    X(FORCED_HITS, "forced_hits")                                                                            \
    X(FORCED_MISSES, "forced_misses")                                                                        \
    X(UNRESOLVED, "unresolved")                                                                              \
    X(INVALID, "invalid")                                                                                    \
    X(FORMS_DIFFER, "forms_differ")                                                                          \
    X(BY_MPFR, "judged_by_mpfr")

#define COUNT_ENUMERATOR(name, key) name,
enum { COUNTS(COUNT_ENUMERATOR) COUNT_KINDS };

// The worst error is kept for each power of two of the gap, from 2^-26, and of the distance, from 1/2.
enum { BINS = 28, FIRST_GAP_POWER = -26, FIRST_DISTANCE_POWER = -1 };

// One shape and one source.
typedef struct cell {
    uint64_t counts[COUNT_KINDS];
    uint64_t answer_hash, verdict_hash;
    finding worst, first_undecided;
    double by_gap[BINS], by_distance[BINS]; // Negative where there was no ray.
} cell;

typedef struct results {
    json_t *run; // The settings, which shards must share.
    cell cells[RG_KIND_COUNT][SOURCE_COUNT];
} results;

// Takes over the reference to `run`, which may be NULL.
results *new_results(json_t *run);
void free_results(results *r);
void add_results(results *total, const results *part);

// Whether a is to be reported before b, which may be no finding.
bool is_worse(const finding *a, const finding *b);
void keep_first(finding *kept, const finding *offered);

// The cell's rays, added up over all of a shape's sources, or over all shapes with RG_NO_SHAPE.
cell total_of(const results *r, rg_kind kind);

// NULL, or why the cell's rays were too hard to mean anything.
const char *lacks_force(const cell *c, int source);

bool cell_passes(const results *r, rg_kind kind, int source);
bool results_pass(const results *r);

#endif
