// Climbs from the worst rays found to worse ones, by changing the ray and the shape at every scale.
#ifndef SUITES_VERIFY_SEARCH_H
#define SUITES_VERIFY_SEARCH_H

#include "plan.h"

// Runs for plan->search_seconds, and adds what it judges to the results as their `search` rows.
void search(const verify_plan *plan, results *r);

#endif
