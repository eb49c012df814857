// A plan resolved into the rays that are to be drawn.
#ifndef SUITES_VERIFY_TASKS_H
#define SUITES_VERIFY_TASKS_H

#include "plan.h"

// One shape and one source.
typedef struct task {
    int source;
    ray_source rays; // A walk changes its family from block to block.
    uint64_t ray_count;
} task;

typedef struct task_list {
    task tasks[RG_KIND_COUNT * SOURCE_COUNT];
    size_t count;
} task_list;

// False if something that was asked for by name cannot be run, which must not pass in silence.
bool resolve_plan(const verify_plan *plan, task_list *list, problem *why);

#endif
