// Results and baselines to their files and back. docs/formats.md describes those.
#ifndef SUITES_RESULTS_STORAGE_H
#define SUITES_RESULTS_STORAGE_H

#include "verify_file.h"

// The caller frees it.
verify_file file_of_results(const results *r);

bool write_results(const char *path, const results *r, problem *why);

// null if the file is damaged, or names a shape or a family that this build lacks.
results *read_results(const char *path, problem *why);

// The exceptions, with the rays that the results list as faulty.
bool write_baseline(const char *path, const results *r, problem *why);

// Gives the results the file's exceptions, if it was recorded with their settings. The zeroed file must be
// freed either way.
bool read_baseline(const char *path, results *r, baseline_file *file, problem *why);

#endif
