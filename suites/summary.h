// Verify results in words, and as JUnit XML.
#ifndef SUITES_SUMMARY_H
#define SUITES_SUMMARY_H

#include "results.h"

#include <stdio.h>

// With `every_family`, each shape's families are listed even if they pass.
void write_summary(FILE *file, const results *r, bool every_family);

// Everything needed to repeat one ray: its scene, the ray in hex floats, and both answers.
void write_finding(FILE *file, const finding *f);

bool write_junit(const char *path, const results *r, problem *why);

#endif
