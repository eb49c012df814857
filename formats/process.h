// Running another program. No shell is involved, so arguments stay as they are.
#ifndef FORMATS_PROCESS_H
#define FORMATS_PROCESS_H

#include "problem.h"

// Waits for it to succeed. Its output goes to standard error. The folder may be NULL.
bool run_program(const char *const *arguments, const char *folder, problem *why);

#endif
