// A study's conclusions.
#ifndef REPORTS_TEXT_STUDY_H
#define REPORTS_TEXT_STUDY_H

#include "formats/results/study.h"

#include <stdio.h>

void write_conclusions(FILE *file, const study *s);

#endif
