// Bringing verify results and baselines of format version 1 up to this one.
#ifndef SUITES_RESULTS_MIGRATION_H
#define SUITES_RESULTS_MIGRATION_H

#include "verify_file.h"

void migrate_results(verify_file *file);
void migrate_baseline(baseline_file *file);

#endif
