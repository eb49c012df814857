// What can be found out about a run's failures by asking the kernel again.
#ifndef SUITES_TRIAGE_TRIAGE_H
#define SUITES_TRIAGE_TRIAGE_H

#include "suites/verify/plan.h"

typedef struct diagnosis {
    const char *convention; // The word under which the failure would be none, or null.
    bool needs_its_batch;   // The kernel is right on the ray alone.
    char *reproducer;       // The common path of the files that repeat it, or null.
} diagnosis;

// Shrinks each failure's example, and saves it in the plan's corpus if that is asked for. Returns false if
// one could not be saved. The caller frees each reproducer's path.
bool diagnose(const verify_plan *plan, const results *r, group *failures, size_t count, bool saves,
              diagnosis *found, problem *why);

// Writes the meshes that the families made, and on which there are faults, into the plan's corpus.
bool save_generated_meshes(const verify_plan *plan, const results *r, size_t *count, problem *why);

// Whether the shape fails in a way that a narrower range might end.
bool may_pass_in_a_range(const results *r, rg_kind kind);

#endif
