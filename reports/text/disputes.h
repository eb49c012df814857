// Where a kernel and its rival disagree.
#ifndef REPORTS_TEXT_DISPUTES_H
#define REPORTS_TEXT_DISPUTES_H

#include "suites/results/results.h"

#include <stdio.h>

// The table of disagreements with the rival, if there is one, and an example of each kind.
void write_disputes(FILE *file, const results *r);

#endif
