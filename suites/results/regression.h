// Telling a kernel that has got worse from one whose rounding faults have only moved to other rays. Baselines
// and comparisons both go by this.
#ifndef SUITES_RESULTS_REGRESSION_H
#define SUITES_RESULTS_REGRESSION_H

#include "finding.h"

typedef enum severity {
    SLIGHT_FAULT,
    LARGE_FAULT,
    GROSS_FAULT, // Larger than rounding in any of the usual formulas would make it.
    SEVERITY_COUNT
} severity;

severity severity_of(const shape_info *s, const finding *f);

typedef struct faulty_ray {
    uint64_t index;
    severity severity;
} faulty_ray;

typedef struct fault_list {
    faulty_ray *rays; // For the owner to free.
    size_t count;
} fault_list;

void add_faulty_ray(fault_list *list, faulty_ray ray);

// About a character a ray. The caller frees it.
char *fault_list_text(const fault_list *list);

// False if the text is damaged. A list that was read can be searched.
bool read_fault_list(const char *text, fault_list *list);
const faulty_ray *find_faulty_ray(const fault_list *list, uint64_t index);

bool is_newly_gross(const fault_list *before, faulty_ray now);

typedef struct fault_summary {
    uint64_t faults;
    double error;   // The worst.
    unsigned kinds; // One bit for each kind of fault.
} fault_summary;

// The same rays, then and now.
typedef struct fault_change {
    fault_summary before, now;
    uint64_t appeared, newly_gross; // Among those that are faults now.
} fault_change;

// null, or how the faults on some of a shape's rays have got worse. `whole` covers all of that shape's rays.
const char *regression_in(const fault_change *part, const fault_change *whole);

#endif
