// The cases that a plan selects, and getting one ready to be timed.
#ifndef PERF_BENCH_CASES_H
#define PERF_BENCH_CASES_H

#include "formats/results/signals.h"
#include "plan.h"
#include "subjects/device/device.h"
#include "suites/results/results.h"
#include "workload.h"

#include <fenv.h>
#include <regex.h>

typedef struct session session;

typedef struct bench_case {
    session *session;
    char *name;
    const char *shape_name;
    workload_key rays;
    const subject *subject; // null for the loop that only reads the rays.
    method method;
    rg_march_options march;
    bool sweeps_tolerance;
    entry_point *timed;
    form form;            // That of the kernel's routine which is timed, or FORM_COUNT.
    entry_point *counted; // A march's full form, run once for its steps; or null.
    bool rehearsed, unsafe;
    bool has_signals;
    case_signals signals;
    device_timing on_device; // Zeros if it does not run on one.
} bench_case;

// What a short verify found, with all its faults in one list.
typedef struct accuracy {
    const char *shape_name;
    const subject *subject;
    method method;
    cell found;
} accuracy;

enum { MOST_EXAMPLES = 8 };

struct session {
    const bench_plan *plan;
    regex_t filter;
    bench_case *cases;
    size_t case_count, cases_done;
    rg_shape examples[MOST_EXAMPLES];
    workload workload;
    accuracy *accuracies; // One for each shape, method and kernel.
    size_t accuracy_count;
    const char *shape_name; // Of the cases being added.
    bool is_example, had_incident;
};

// It must be closed either way.
bool open_session(session *s, const bench_plan *plan, problem *why);
void close_session(session *s);

// Draws the rays and makes a first call. Returns false if the kernel crashes or hangs on them, which is
// reported. Otherwise the floating-point mode is now the kernel's.
bool begin_case(bench_case *c, call *arguments);

// Sets the floating-point mode that loading the kernel left.
void enter_kernel_mode(const bench_case *c);

// Rays, or a build's triangles.
size_t items_of(const bench_case *c);

// Runs the case once more, and adds the verdicts on those very answers to the cell, with its faults listed.
void judge_timed_answers(const bench_case *c, const call *arguments, cell *into);

#endif
