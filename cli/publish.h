// Printing and storing verify results, for the commands that end with them.
#ifndef CLI_PUBLISH_H
#define CLI_PUBLISH_H

#include "command_line.h"
#include "suites/verify/plan.h"

typedef struct publish_options {
    bool verbose;
    const char *json, *junit, *history;
    const char *cflags;   // For the history.
    bool stdout_is_taken; // By some other output.
    bool saves_reproducers;
} publish_options;

void add_publish_options(command_line *line, publish_options *o);

// Returns the exit status. With the plan that gave the results, failures are also triaged.
int publish(const publish_options *o, const verify_plan *plan, const results *r, problem *why);

#endif
