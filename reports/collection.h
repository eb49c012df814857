// The results that a report is made from.
#ifndef REPORTS_COLLECTION_H
#define REPORTS_COLLECTION_H

#include "formats/json.h"

typedef struct collection {
    json_t *verifications; // An array of verify results.
    json_t *timings;       // By case name: its parts, its counters and its median "ns" a ray.
    json_t *machines;      // An object whose keys describe where the timings were taken.
} collection;

bool collect_results(const char *const *paths, size_t count, collection *all, problem *why);
void free_collection(collection *all);

// "kernel, method", with the bound if that is not the usual one. The caller frees it.
char *verification_label(const json_t *verification);

#endif
