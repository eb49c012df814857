// The results that a report is made from.
#ifndef REPORTS_COLLECTION_COLLECTION_H
#define REPORTS_COLLECTION_COLLECTION_H

#include "formats/results/comparison.h"
#include "formats/results/study.h"
#include "timed_cases.h"
#include "verify_runs.h"

// Where several runs cover the same thing, the latest stands for the present, and all of them make its trend.
typedef struct collection {
    verify_runs runs;
    timed_cases cases;
    LIST_OF(comparison) comparisons;
    LIST_OF(study) studies;
    text_list pictures; // Their paths.
    text_list damaged;  // Why each file was left out.
    name_set shapes;    // Every shape and scene.
    history history;
} collection;

// It must be freed either way.
bool collect_results(const char *const *paths, size_t count, collection *all, problem *why);
void free_collection(collection *all);

#endif
