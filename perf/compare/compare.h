// Two sides' times and answers, case by case.
#ifndef PERF_COMPARE_COMPARE_H
#define PERF_COMPARE_COMPARE_H

#include "sides.h"

typedef struct compare_plan {
    double threshold; // A share, such as 0.03.
    double seconds;   // For timing; 0 compares only the signals.
    int threads;
    void (*progress)(double share_done);
} compare_plan;

// A "raygauge-compare" document, or NULL if a worker ended. Its "outcome" is the exit status.
json_t *compare(const side *base, const side *head, const compare_plan *plan, problem *why);

#endif
