// Why a verify run fails, with examples.
#ifndef REPORTS_TEXT_FAILURES_H
#define REPORTS_TEXT_FAILURES_H

#include "suites/results/results.h"

#include <stdio.h>

// The distinct failures of the shapes that fail, the most ordinary first. The caller frees them.
group *failures_to_show(const results *r, size_t *count);

// Failure number `which` in words, with its example if it is one of the first or its shape's first.
void write_failure(FILE *file, const group *failures, size_t which);

// Each failing shape's worst ray, and whatever else makes it fail.
void write_worst(FILE *file, const results *r);
void write_cell_trouble(FILE *file, const results *r, rg_kind kind, int source);

#endif
