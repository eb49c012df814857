// Bringing verify results and baselines of an older format version up to this one.
#ifndef SUITES_RESULTS_MIGRATION_H
#define SUITES_RESULTS_MIGRATION_H

#include "formats/json.h"

void migrate_results(json_t *document);
void migrate_baseline(json_t *document);

#endif
