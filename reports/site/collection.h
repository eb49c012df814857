// The results that a report is made from.
#ifndef REPORTS_SITE_COLLECTION_H
#define REPORTS_SITE_COLLECTION_H

#include "formats/json.h"
#include "trends.h"

// Where several runs cover the same thing, the latest stands for the present, and all of them make its trend.
typedef struct collection {
    json_t *verifications; // By label: a verify result.
    json_t *timings;       // By case name: its parts, its counters and its median "ns" a ray.
    json_t *machines;      // Its keys say where the timings were taken.
    json_t *shapes;        // Its keys are the names of every shape and scene.
    json_t *comparisons, *studies, *pictures,
        *damaged; // Arrays of two kinds of result, of paths and of messages.
    history *history;
} collection;

bool collect_results(const char *const *paths, size_t count, collection *all, problem *why);
void free_collection(collection *all);

// "kernel, method", with the bound if that is not the usual one. The caller frees it.
char *kernel_label(const json_t *verification);

// The name of the scene, or of the kind of shape, that a cell or a failure of this run is about.
const char *shape_in(const json_t *verification, const json_t *item);

// The cells of one shape added up, or of all with NULL.
typedef struct standing {
    double rays, faults, worst, worst_aimed;
    bool passed;
} standing;

standing standing_of(const json_t *verification, const char *shape);

#endif
