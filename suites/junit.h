// Verify results as JUnit XML: one test case for each shape and family.
#ifndef SUITES_JUNIT_H
#define SUITES_JUNIT_H

#include "results.h"

bool write_junit(const char *path, const results *r, problem *why);

#endif
