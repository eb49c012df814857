#include "perf/bench/bench.h"
#include "base/files.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "cli/progress.h"
#include "commands.h"
#include "perf/bench/history.h"
#include "perf/bench/worker.h"

#include <stdlib.h>

typedef struct bench_options {
    bench_plan plan;
    kernel_options kernel;
    query query;
    bool method_is_given, serves;
    const char *json, *history;
} bench_options;

static FILE *lines;

static void print_case(const char *name, double ns_per_ray, const char *remark, double share_done) {
    end_progress();
    if (isnan(ns_per_ray)) {
        fprintf(lines, "%s\n", name);
        return;
    }
    fprintf(lines, "%-64s %9.3f ns a ray%s\n", name, ns_per_ray, remark);
    fflush(lines);
    show_progress(share_done);
}

// Those that were asked for, or all that need no file.
static bool open_kernels(const kernel_options *o, subject **kernels, problem *why) {
    const char *const *names = o->names[0] ? o->names : kernel_names();
    compilation how = compilation_of(o);
    if (!prepare_kernels(o, o->names, why)) {
        return false;
    }
    for (int i = 0; i < MAX_KERNELS && names[i]; i++) {
        kernels[i] = open_kernel(names[i], &how, o->conventions, why);
        if (!kernels[i]) {
            return false;
        }
        for (int earlier = 0; earlier < i; earlier++) {
            if (strcmp(kernels[earlier]->name, kernels[i]->name) == 0) {
                return FAIL(why, "two kernels would both be named %s; rename one's file", kernels[i]->name);
            }
        }
    }
    return true;
}

static int time_cases(const bench_options *o, problem *why) {
    bool had_incident = false;
    json_t *document = bench(&o->plan, &had_incident, why);
    end_progress();
    bool done = document != nullptr;
    if (done && !o->plan.only_list) {
        done = (!o->json || write_json(o->json, document, why)) &&
               (!o->history || add_bench_to_history(o->history, document, why));
    }
    json_decref(document);
    if (!done) {
        return EXIT_BAD_INPUT;
    }
    return had_incident ? EXIT_FAULT : EXIT_PASSED;
}

static int run_kernels(bench_options *o, problem *why) {
    subject *kernels[MAX_KERNELS + 1] = {0};
    o->plan.subjects = (const subject *const *)kernels;
    int status = EXIT_BAD_INPUT;
    if (open_kernels(&o->kernel, kernels, why)) {
        if (o->serves) {
            status = serve_cases(&o->plan, why) ? EXIT_PASSED : EXIT_BAD_INPUT;
        } else {
            status = time_cases(o, why);
        }
    }
    for (int i = 0; i < MAX_KERNELS; i++) {
        close_subject(kernels[i]);
    }
    o->plan.subjects = nullptr;
    return status;
}

static void add_bench_options(command_line *line, bench_options *o) {
    bench_plan *plan = &o->plan;
    add_heading(line, "The cases:");
    ADD_OPTIONS(
        line,
        {"filter", "REGEX", "those whose names match (default: 65,536 aimed rays, and the sweeps)",
         as_text(&plan->filter)},
        {"list", nullptr, "print their names and run none", as_switch(&plan->only_list)},
        seed_option(&plan->seed),
        {"min-time", "SECONDS", "time for each repetition of a case (default 0.03)",
         as_number(&plan->seconds, 1e-4, 60)},
        {"repetitions", "N", "repetitions of each case (default 3)", as_positive(&plan->repetitions, 1000)},
        jobs_option(&plan->threads, "threads (default 1)"), json_option(&o->json),
        history_option(&o->history), {"serve", nullptr, nullptr, as_switch(&o->serves)},
        {"serve-again", nullptr, nullptr, as_switch(&o->serves), &plan->is_rehearsed});
    add_kernel_options(line, &o->kernel);
    add_method_options(line, &o->query, &o->method_is_given);
}

static int run(command_line *line, problem *why) {
    bench_options o = {
        .plan = {.seed = 1, .seconds = 0.03, .repetitions = 3, .threads = 1, .on_case = print_case},
        .query.march = rg_default_march_options()};
    add_bench_options(line, &o);
    if (!parse(line, why) || !check_writable(o.json, why) || (o.history && !make_folders(o.history, why))) {
        return EXIT_BAD_INPUT;
    }
    lines = is_standard_stream(o.json) ? stderr : stdout;
    scene_argument scene;
    bool opened = open_scene(line, &scene, why);
    o.plan.scene = scene.name ? &scene.shape : nullptr;
    o.plan.scene_name = scene.name;
    o.plan.methods = o.method_is_given ? 1U << o.query.method : (1U << METHOD_COUNT) - 1;
    o.plan.march = o.query.march;
    o.plan.kernel_flags = o.kernel.cflags;
    int status = opened ? run_kernels(&o, why) : EXIT_BAD_INPUT;
    close_scene(&scene);
    return status;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .arguments = "[SCENE]",
    .purpose =
        "Time queries.\nCases are named shape/method/family/kernel/call/rays. --kernel may be repeated; without it, every kernel that needs no file or device is timed.",
    .most_files = 1,
    .run = run,
};
