// A failure as files that repeat it: NAME.json and NAME.csv for raygauge, and NAME.c for the kernel alone.
#ifndef SUITES_TRIAGE_REPRODUCER_H
#define SUITES_TRIAGE_REPRODUCER_H

#include "suites/verify/judging.h"

// Returns the files' common path, without an extension, for the caller to free. A leak has only the C file,
// and a march or a walk only the others.
char *write_reproducer(const verify_config *e, const finding *f, const char *folder, problem *why);

#endif
