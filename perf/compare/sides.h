// What a comparison compares: a kernel, a build of raygauge, or a file of results.
#ifndef PERF_COMPARE_SIDES_H
#define PERF_COMPARE_SIDES_H

#include "checkout.h"
#include "formats/name_set.h"
#include "formats/results/bench.h"
#include "perf/bench/worker.h"
#include "subjects/subject.h"

enum { MOST_WORKER_ARGUMENTS = 48 };

typedef struct side_case {
    timing timing; // A live side's has only its name and signals at first.
    size_t index;  // Among a worker's cases.
    bool crashes;
} side_case;

typedef LIST_OF(side_case) side_case_list;

typedef struct side {
    char *label;
    char *program, *kernel; // null for a file.
    char *scratch;          // A folder to remove afterwards, or null.
    checkout copy;          // Of its commit, if it has one.
    char *flags;            // For a worker that compiles for a device, or null.
    subject *compiled;      // Keeps a kernel's source compiled, for all the workers.
    run_context context;
    side_case_list cases;
    name_set names; // Of those cases, with the kernel's part as * if there is but one kernel.
    const char *arguments[MOST_WORKER_ARGUMENTS]; // For a worker.
} side;

typedef struct side_options {
    const char *filter;
    compilation how;
    const char *build;            // A command that makes the kernel in a commit's tree, or null.
    const char *const *passed_on; // Further options for bench. The list ends with null.
} side_options;

// With a revision, the side is that version of the kernel's file, or a build of that version of this
// checkout. A side must be closed either way.
bool open_side(side *s, const char *name, const char *revision, const side_options *given, problem *why);
void close_side(side *s);

// By one of its `names`. null if it has none such.
side_case *find_case(const side *s, const char *name);

// Its kernels have been seen to be safe on every case.
bool start_side_worker(const side *s, worker *w, problem *why);

#endif
