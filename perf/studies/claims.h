// Each shortcut is worked out as its author describes it, and set against the true answer.
#ifndef PERF_STUDIES_CLAIMS_H
#define PERF_STUDIES_CLAIMS_H

#include "formats/results/study.h"

void add_claim_figures(study *s);

#endif
