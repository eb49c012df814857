// The verify run: rays from the families or from files, through a kernel, to the oracle.
#ifndef SUITES_VERIFY_VERIFY_H
#define SUITES_VERIFY_VERIFY_H

#include "plan.h"

// null if the plan asks for something impossible, or a file is bad.
results *verify(const verify_plan *plan, problem *why);

#endif
