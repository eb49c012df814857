// Two sides' times and answers, case by case.
#ifndef PERF_COMPARE_COMPARE_H
#define PERF_COMPARE_COMPARE_H

#include "formats/results/comparison.h"
#include "plan.h"
#include "sides.h"

// False if a worker ended. Otherwise the caller frees the result.
bool compare(const side *base, const side *head, const compare_plan *plan, comparison *result, problem *why);

#endif
