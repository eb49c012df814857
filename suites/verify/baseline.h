// Today's faults of a kernel that is not yet inside the bound, so that CI fails only when they get worse.
#ifndef SUITES_VERIFY_BASELINE_H
#define SUITES_VERIFY_BASELINE_H

#include "plan.h"

// Makes every fault in the results an exception, and writes those. The run must have listed its faults.
bool record_baseline(results *r, const char *path, problem *why);

// Has the plan compare its faults with the file's, which must have been recorded on the same rays, by the
// same rules, from a kernel with no function that this one lacks. The caller frees what is returned, after
// the run.
results *apply_baseline(verify_plan *plan, const char *path, problem *why);

#endif
