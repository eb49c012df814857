// Counting a worker's verdicts into its results.
#ifndef SUITES_VERIFY_TALLY_H
#define SUITES_VERIFY_TALLY_H

#include "worker.h"

// Runs the kernel, and counts an incident if there is one. Returns how many blocks it answered.
size_t run_counting_incidents(verify_worker *x, size_t count, fault *trouble);

// Runs, judges and counts. Returns how many blocks the kernel answered.
size_t examine_blocks(verify_worker *x, size_t count, fault *trouble);

// Counts block number `which`, whose verdicts are in.
void count_block(verify_worker *x, size_t which);

#endif
