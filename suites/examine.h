// Judging a block's answers and counting them into the results.
#ifndef SUITES_EXAMINE_H
#define SUITES_EXAMINE_H

#include "results.h"
#include "subjects/block.h"

// A kernel with the rules that it is held to.
typedef struct exam {
    query query;
    bound bound;
    bool mpfr_only;
} exam;

const conventions *conventions_for(const exam *e, rg_kind kind);
rules rules_for(const exam *e, rg_kind kind);

// For each ray, the worst of the answers that the kernel's forms gave.
typedef struct judged_block {
    answer answers[BLOCK_RAYS];
    verdict verdicts[BLOCK_RAYS];
    form forms[BLOCK_RAYS];
    size_t forms_differ;
} judged_block;

// For a block that the kernel has been run on.
void judge_block(const exam *e, const block *b, judged_block *judged);

// For answers that are already in `judged`.
void judge_answers(const exam *e, const block *b, judged_block *judged);

// Where a block's rays came from.
typedef struct provenance {
    int source;
    uint64_t first_index;
    specimen specimen;
    double gaps[BLOCK_RAYS];
} provenance;

finding finding_in(const block *b, const judged_block *judged, size_t i);
void count_block(const exam *e, const block *b, const provenance *from, judged_block *judged, results *r);

// Has MPFR judge the finding again. If it disagrees with the filter, the finding becomes undecided.
void confirm(const exam *e, finding *f);

#endif
