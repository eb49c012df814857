// What a verify run finds. Results add up in any order, so threads and shards give the same totals.
#ifndef SUITES_RESULTS_H
#define SUITES_RESULTS_H

#include "formats/disputes.h"
#include "formats/json.h"
#include "groups.h"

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
    uint64_t faults[FAULT_COUNT];
    uint64_t answer_hash, verdict_hash;
    finding worst, first_undecided;
    double by_gap[BINS], by_distance[BINS]; // Negative where there was no ray.
} cell;

// A cell's recorded errors, which it may repeat and not exceed.
typedef struct exception {
    uint64_t faults; // 0: there is no exception.
    double error;
    unsigned kinds; // One bit for each kind of fault.
} exception;

// The bin of x by its exponent, or by that of its square root if `root` is 2.
static inline int bin_of(double x, int root, int first_power) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int bin = ((int)(bits >> 52) - 1023 - root * first_power) / root;
    return bin < 0 ? 0 : bin >= BINS ? BINS - 1 : bin;
}

typedef struct quarrel {
    finding first, rival;
} quarrel;

// The two kernels on one shape.
typedef struct contest {
    uint64_t counts[DISPUTE_KINDS], by_gap[BINS][DISPUTE_KINDS];
    quarrel examples[DISPUTE_KINDS]; // The earliest of each kind.
} contest;

enum { MOST_SHARDS = 100000 };

typedef struct results {
    json_t *run;       // The settings, which shards must share.
    int shard, shards; // From 1; 0 of 0 for a whole run.
    cell cells[RG_KIND_COUNT][SOURCE_COUNT];
    exception exceptions[RG_KIND_COUNT][SOURCE_COUNT];
    group_table groups;
    contest contests[RG_KIND_COUNT];
} results;

// Takes over the reference to `run`, which may be NULL.
results *new_results(json_t *run);
void free_results(results *r);
void add_results(results *total, const results *part);

// The cells added up over all of a shape's sources, or over all shapes with RG_NO_SHAPE.
cell total_of(const results *r, rg_kind kind);

// NULL, or why the cell's rays were too hard to mean anything.
const char *lacks_force(const results *r, rg_kind kind, int source);

// What an exception for the cell's faults would hold.
exception exception_for(const cell *c);

// Whether the cell has faults, and they are no worse than recorded.
bool is_excused(const results *r, rg_kind kind, int source);

// Over all shapes, of those from `first` on.
uint64_t count_disputes(const results *r, dispute first);

bool cell_passes(const results *r, rg_kind kind, int source);
bool shape_passes(const results *r, rg_kind kind);
bool results_pass(const results *r);

#endif
