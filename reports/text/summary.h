// Verify results in words.
#ifndef REPORTS_TEXT_SUMMARY_H
#define REPORTS_TEXT_SUMMARY_H

#include "suites/results/results.h"

#include <stdio.h>

// The settings and the table. With `every_family`, each shape's families are listed even if they pass.
void write_overview(FILE *file, const results *r, bool every_family);

// As the options that declare it.
void write_range(FILE *file, const working_range *range);

// The distinct failures of the shapes that fail, the most ordinary first. The caller frees them.
group *failures_to_show(const results *r, size_t *count);

// Failure number `which` in words, with its example if it is one of the first or its shape's first.
void write_failure(FILE *file, const group *failures, size_t which);

// Each failing shape's worst ray, and whatever else makes it fail.
void write_worst(FILE *file, const results *r);
void write_cell_trouble(FILE *file, const results *r, rg_kind kind, int source);

// The table of disagreements with the rival, if there is one, and an example of each kind.
void write_disputes(FILE *file, const results *r);

// The recorded exceptions, and the last line.
void write_verdict(FILE *file, const results *r);

#endif
