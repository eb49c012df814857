// One thread's kernel, the blocks of rays that it is given, and the findings among its answers.
#ifndef SUITES_VERIFY_WORKER_H
#define SUITES_VERIFY_WORKER_H

#include "judging.h"
#include "subjects/runner.h"
#include "suites/results/results.h"

// Where a block's rays came from.
typedef struct provenance {
    int source;
    uint64_t first_index;
    shape_info info;
    double gaps[BLOCK_RAYS];
    const small_mesh *mesh; // Or null.
} provenance;

// One thread's kernel and results. Fill in some blocks and their provenances, then examine them.
typedef struct verify_worker {
    const verify_config *config;
    runner *runner;
    oracle *oracle;
    block *blocks;
    provenance from[RUNNER_BLOCKS];
    judged_block judged[RUNNER_BLOCKS];
    results *results;
    struct verify_worker *rival; // Or null.
    verify_config rival_config;
} verify_worker;

verify_worker *open_worker(const verify_config *e);

// Adds its results to `total`, unless that is null. Threads may do so at once.
void close_worker(verify_worker *x, results *total);

// Says in which batches the block that begins at this index is to be run.
void choose_batches(const verify_config *e, block *b, uint64_t first_index);

// Fills block number `which` with rays that the kernel takes.
void draw_block(verify_worker *x, size_t which, const ray_source *source, uint64_t first, size_t count);

// Makes the block's rays endless ones that are to be walked.
void begin_walks(verify_worker *x, size_t which);

finding finding_at(const verify_worker *x, size_t which, size_t ray);
finding finding_of_incident(verify_worker *x, size_t which, const incident *what);

// Asks the kernel about the finding's shape and ray alone, in further batches if it was found in one, and
// fills in the rest of it. Nothing is counted.
void examine_again(verify_worker *x, finding *f);

#endif
