// How a verify run's output begins.
#ifndef REPORTS_TEXT_OVERVIEW_H
#define REPORTS_TEXT_OVERVIEW_H

#include "suites/results/results.h"

#include <stdio.h>

// The settings and the table. With `every_family`, each shape's families are listed even if they pass.
void write_overview(FILE *file, const results *r, bool every_family);

// As the options that declare it.
void write_range(FILE *file, const working_range *range);

#endif
