// Finding where a failing kernel does work.
#ifndef SUITES_TRIAGE_PASSING_RANGE_H
#define SUITES_TRIAGE_PASSING_RANGE_H

#include "suites/verify/plan.h"

// Widens each limit in turn from the most ordinary range. The plan, for that shape alone and in the range
// that is found, has been run in full and passed.
bool find_passing_range(const verify_plan *plan, rg_kind kind, working_range *found);

#endif
