// Verify results as a file. docs/formats.md describes it.
#ifndef SUITES_RESULTS_RESULTS_JSON_H
#define SUITES_RESULTS_RESULTS_JSON_H

#include "results.h"

json_t *results_to_json(const results *r);
results *results_from_json(json_t *document, const char *path, problem *why);

// With the rays, they are those that the results list as faulty.
json_t *exceptions_to_json(const results *r, bool with_rays);
bool exceptions_from_json(results *r, const json_t *list, const char *path, problem *why);

// NULL, or the first setting in which two runs differ, other than those listed. The list ends with NULL.
const char *differing_setting(json_t *run, json_t *other, const char *const *ignored);

#endif
