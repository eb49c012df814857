// One ray in words.
#ifndef REPORTS_TEXT_FINDING_H
#define REPORTS_TEXT_FINDING_H

#include "suites/results/finding.h"

#include <stdio.h>

// Everything needed to repeat it: its scene, the ray in hex floats, and both answers.
void write_finding(FILE *file, const finding *f);

void write_scene_line(FILE *file, const char *label, const rg_shape *shape);
void write_hit_line(FILE *file, const char *label, const answer *given);

#endif
