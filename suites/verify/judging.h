// The verdicts on a block's answers, over every form in which the kernel gave them.
#ifndef SUITES_VERIFY_JUDGING_H
#define SUITES_VERIFY_JUDGING_H

#include "subjects/block.h"
#include "suites/results/finding.h"

#include <stdio.h>

// A kernel with the rules that it is held to.
typedef struct verify_config {
    query query;
    bound bound;
    bool mpfr_only;
    bool judges_file;  // The answers come from a file, and the kernel only holds the conventions.
    bool lists_faults; // Keep each faulty ray's index.
    const struct results *baseline; // Its exceptions are what the faults are compared with. Or null.
    const subject *rival;           // A second kernel for the same rays, or null.
    FILE *listing;                  // Where their disagreements go, or null.
} verify_config;

const conventions *conventions_for(const verify_config *e, rg_kind kind);

// What both the kernel and its rival need of a ray.
conventions rays_taken(const verify_config *e, rg_kind kind);

rules rules_for(const verify_config *e, rg_kind kind);

// For each ray, the worst of the answers that the kernel's forms gave.
typedef struct judged_block {
    answer answers[BLOCK_RAYS];
    verdict verdicts[BLOCK_RAYS];
    form forms[BLOCK_RAYS];
    batch_place batches[BLOCK_RAYS];
    size_t forms_differ;
} judged_block;

// For a block that the kernel has been run on. If it was walked, a ray whose first hit is right gets the
// verdict on its walk.
void judge_block(oracle *o, const verify_config *e, const block *b, judged_block *judged);

// For answers that are already in `judged`.
void judge_answers(oracle *o, const verify_config *e, const block *b, judged_block *judged);

// For a block that was walked, whose first hits have been judged.
void judge_walks(oracle *o, const verify_config *e, const block *b, judged_block *judged);

// The verdict on an any-hit answer.
verdict judge_any_hit(oracle *o, const rules *how, const rg_shape *shape, const rg_ray *ray,
                      rg_status status);

// Has MPFR judge the finding again. If it disagrees with the filter, the finding becomes undecided.
void confirm(oracle *o, const verify_config *e, finding *f);

#endif
