// A comparison as a table.
#ifndef REPORTS_TEXT_COMPARISON_H
#define REPORTS_TEXT_COMPARISON_H

#include "formats/results/comparison.h"

#include <stdio.h>

void write_comparison(FILE *file, const comparison *compared, bool was_timed);

#endif
