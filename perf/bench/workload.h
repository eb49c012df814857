// The rays of a timed case, in both layouts, with room for their answers.
#ifndef PERF_BENCH_WORKLOAD_H
#define PERF_BENCH_WORKLOAD_H

#include "subjects/subject.h"
#include "suites/rays/families.h"

typedef struct workload_key {
    rg_shape shape;
    family family;
    double gap; // Above 0: rays that pass at this gap, in place of the family.
    size_t count;
    conventions taken; // By the kernel.
} workload_key;

typedef struct workload {
    workload_key key;
    rg_shape shape;
    rg_ray *rays;
    rg_view view; // If the family is one. Its rays are then in tiles of 4 by 4.
    rg_rays columns;
    rg_hits out;
} workload;

// Keeps the rays if they are the ones wanted, and draws them otherwise.
void load_workload(workload *w, const workload_key *key, uint64_t seed);
void free_workload(workload *w);

// Reads every ray and writes a t, and does nothing else: the floor that memory sets for a batch.
void read_loop(const call *c);

#endif
