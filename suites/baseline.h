// Today's errors of a kernel that is not yet inside the bound, so that CI fails only when they get worse.
#ifndef SUITES_BASELINE_H
#define SUITES_BASELINE_H

#include "results.h"

// Makes every fault in the results an exception, and writes those.
bool record_baseline(results *r, const char *path, problem *why);

// Gives the results the file's exceptions. It must have been recorded on the same rays, by the same rules.
bool apply_baseline(results *r, const char *path, problem *why);

#endif
