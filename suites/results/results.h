// What a verify run finds. Results add up in any order, so threads and shards give the same totals.
#ifndef SUITES_RESULTS_RESULTS_H
#define SUITES_RESULTS_RESULTS_H

#include "formats/disputes.h"
#include "groups.h"
#include "regression.h"
#include "settings.h"

enum {
    RAYS,
    FAULTY,
    UNDECIDED,
    FORCED_HITS,
    FORCED_MISSES,
    UNRESOLVED,
    INVALID,
    FORMS_DIFFER,
    BY_MPFR,
    INVALID_RAYS,
    APPEARED, // Faults that are not in the baseline.
    NEWLY_GROSS,
    COUNT_KINDS
};

// The worst error is kept for each power of two of the gap, from 2^-26, and of the distance, from 1/2.
enum { BINS = 28, FIRST_GAP_POWER = -26, FIRST_DISTANCE_POWER = -1 };

// One shape and one source.
typedef struct cell {
    uint64_t counts[COUNT_KINDS];
    uint64_t faults[FAULT_COUNT];
    uint64_t answer_hash, verdict_hash;
    finding worst, first_undecided, first_newly_gross;
    fault_list faulty;                      // If the configuration lists them.
    double by_gap[BINS], by_distance[BINS]; // Negative where there was no ray.
} cell;

// A cell's recorded faults, which it may repeat and not exceed.
typedef struct exception {
    fault_summary summary; // With no faults, there is no exception.
    fault_list rays;       // Only while a run is going on.
    bool lacks_rays;       // It was recorded in format version 1, with only their count.
} exception;

// The bin of x by its exponent, or by that of its square root if `root` is 2.
static inline int bin_of(double x, int root, int first_power) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int bin = ((int)(bits >> 52) - 1023 - root * first_power) / root;
    bin = bin < BINS ? bin : BINS - 1;
    return bin > 0 ? bin : 0;
}

typedef struct disagreement {
    finding first, rival;
} disagreement;

// The two kernels on one shape.
typedef struct rival_stats {
    uint64_t counts[DISPUTE_KINDS], by_gap[BINS][DISPUTE_KINDS];
    disagreement examples[DISPUTE_KINDS]; // The earliest of each kind.
} rival_stats;

enum { MOST_SHARDS = 100000 };

typedef struct results {
    run_settings run;
    int shard, shards; // From 1; 0 of 0 for a whole run.
    cell cells[RG_KIND_COUNT][SOURCE_COUNT];
    exception exceptions[RG_KIND_COUNT][SOURCE_COUNT];
    group_table groups;
    rival_stats rival_by_shape[RG_KIND_COUNT];
} results;

// Takes over the settings, which may be zeroed.
results *new_results(run_settings run);
void free_results(results *r);
void add_results(results *total, const results *part);

// The cells added up over all of a shape's sources, or over all shapes with RG_NO_SHAPE.
cell total_of(const results *r, rg_kind kind);

// null, or why the cell's rays were too hard to mean much.
const char *lacks_force(const results *r, rg_kind kind, int source);

// null, or why all of the shape's rays together show nothing, which fails it.
const char *proves_nothing(const results *r, rg_kind kind);

fault_summary summarise_faults(const cell *c);

// null, or how the cell's faults are worse than those recorded.
const char *regression_at(const results *r, rg_kind kind, int source);

// Whether the cell has faults, and they are no worse than recorded.
bool is_excused(const results *r, rg_kind kind, int source);

// The meshes of the faults that the results hold, each once. The caller frees the array.
const rg_mesh **meshes_with_faults(const results *r, size_t *count);

// Over all shapes, of those from `first` on.
uint64_t count_disputes(const results *r, dispute first);

bool cell_passes(const results *r, rg_kind kind, int source);
bool shape_passes(const results *r, rg_kind kind);
bool results_pass(const results *r);

#endif
