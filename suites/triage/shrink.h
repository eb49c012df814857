// Making a failure as simple as it can be while it still fails in the same way.
#ifndef SUITES_TRIAGE_SHRINK_H
#define SUITES_TRIAGE_SHRINK_H

#include "suites/verify/plan.h"

// Makes a failure of a plug-in's batch one that its ray shows alone, or filling a batch. Returns false if it
// needs the other rays of its batch.
bool isolate(verify_worker *x, finding *f);

// Leaves leaks, hangs and faults of long batches as they are.
void shrink(const verify_plan *plan, verify_worker *x, finding *f);

// null, or the convention word under which the finding would be no fault.
const char *fitting_convention(const verify_config *e, const results *r, const group *g);

#endif
