// The verdicts on a block's answers, over every form in which the kernel gave them.
#ifndef SUITES_JUDGING_H
#define SUITES_JUDGING_H

#include "finding.h"
#include "subjects/block.h"

#include <stdio.h>

// A kernel with the rules that it is held to.
typedef struct exam {
    query query;
    bound bound;
    bool mpfr_only;
    const subject *rival; // A second kernel for the same rays, or NULL.
    FILE *listing;        // Where their disagreements go, or NULL.
} exam;

const conventions *conventions_for(const exam *e, rg_kind kind);

// What both the kernel and its rival need of a ray.
conventions rays_taken(const exam *e, rg_kind kind);

rules rules_for(const exam *e, rg_kind kind);

// For each ray, the worst of the answers that the kernel's forms gave.
typedef struct judged_block {
    answer answers[BLOCK_RAYS];
    verdict verdicts[BLOCK_RAYS];
    form forms[BLOCK_RAYS];
    size_t forms_differ;
} judged_block;

// For a block that the kernel has been run on. If it was walked, the verdicts are on the walks.
void judge_block(const exam *e, const block *b, judged_block *judged);

// For answers that are already in `judged`.
void judge_answers(const exam *e, const block *b, judged_block *judged);

// Has MPFR judge the finding again. If it disagrees with the filter, the finding becomes undecided.
void confirm(const exam *e, finding *f);

static inline uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline uint64_t mixed_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

#endif
