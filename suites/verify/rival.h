// A second kernel, the rival, on the same rays: where the two disagree, and which of them is wrong there.
#ifndef SUITES_VERIFY_RIVAL_H
#define SUITES_VERIFY_RIVAL_H

#include "worker.h"

#include <stdio.h>

// Runs the rival on the worker's first blocks, whose verdicts are in, and counts the disagreements.
void run_rival(verify_worker *x, size_t count, fault *trouble);

// For the file that lists every disagreement.
void write_listing_header(FILE *file);

#endif
