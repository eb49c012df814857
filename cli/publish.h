// Printing and storing verify results, for the commands that end with them.
#ifndef CLI_PUBLISH_H
#define CLI_PUBLISH_H

#include "options.h"

// Returns the exit status. With the plan that gave the results, failures are also shrunk, explained and
// saved.
int publish(const options *o, const verify_plan *plan, const results *r, problem *why);

#endif
