// How a verify run's output ends.
#ifndef REPORTS_TEXT_VERDICT_H
#define REPORTS_TEXT_VERDICT_H

#include "suites/results/results.h"

#include <stdio.h>

// The recorded exceptions, and the last line.
void write_verdict(FILE *file, const results *r);

#endif
