// The verify run: rays from the families or a file, through a kernel, to the oracle.
#ifndef SUITES_VERIFY_H
#define SUITES_VERIFY_H

#include "examine.h"

typedef struct verify_plan {
    exam exam;
    const rg_shape *scene; // NULL: the catalogue.
    unsigned shapes;       // Bit k selects kind k. None: all that the kernel has.
    unsigned families;     // Likewise. None: all that fit.
    uint64_t rays;         // For each shape and family.
    uint64_t seed;
    working_range range;
    const char *input;   // Rays from this file in place of the families.
    const char *answers; // Answers to them from this file in place of the kernel.
    int jobs;
    void (*progress)(double share_done);
} verify_plan;

verify_plan default_verify_plan(const subject *s);

bool plan_has_shape(const verify_plan *plan, rg_kind kind);
ray_source source_for(const verify_plan *plan, rg_kind kind, family f);

// NULL if the plan asks for something impossible, or a file is bad.
results *verify(const verify_plan *plan, problem *why);

#endif
