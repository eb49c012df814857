// Verify results as JUnit XML: one test case for each shape and family.
#ifndef REPORTS_TEXT_JUNIT_H
#define REPORTS_TEXT_JUNIT_H

#include "suites/results/results.h"

bool write_junit(const char *path, const results *r, problem *why);

#endif
