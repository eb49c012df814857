// Failures grouped by kind, and said in words.
#ifndef SUITES_RESULTS_GROUPS_H
#define SUITES_RESULTS_GROUPS_H

#include "finding.h"

// Failures on one shape with the same fault and the same first unusual trait.
typedef struct group {
    uint64_t count;
    unsigned always; // The traits that all of them have.
    double least_distance, least_offset, least_size, most_size;
    finding plainest;
} group;

enum { GROUP_SLOTS = RG_KIND_COUNT * FAULT_COUNT * (UNUSUAL_TRAITS + 1) };

typedef struct group_table {
    group slots[GROUP_SLOTS];
} group_table;

group group_of(const finding *failure);
void add_group(group_table *table, const group *part);

// Each group that no more general one explains, with those that it does explain added in; the most ordinary
// first. The caller frees the array.
group *distinct_groups(const group_table *table, size_t *count);

// Such as "misses where the ray clearly hits, from beyond about 400 radii".
void describe_group(const group *g, char *text, size_t size);

#endif
