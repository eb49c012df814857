// Verify results as a file. docs/formats.md describes it.
#ifndef SUITES_RESULTS_JSON_H
#define SUITES_RESULTS_JSON_H

#include "results.h"

json_t *results_to_json(const results *r);

#endif
