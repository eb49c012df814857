#include "perf/bench/bench.h"
#include "base/files.h"
#include "options.h"
#include "perf/bench/history.h"
#include "perf/bench/worker.h"

#include <stdlib.h>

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
static bool open_kernels(const options *o, subject **kernels, problem *why) {
    const char *const *names = o->kernel_count ? o->kernels : kernel_names();
    compilation how = compilation_of(o);
    if (!prepare_kernels(o, o->kernels, o->kernel_count, why)) {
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

static int run(options *o, problem *why) {
    if (!check_writable(o->json, why) || (o->history && !make_folders(o->history, why)) ||
        (o->file_count > 0 && !open_scene(o, why))) {
        return EXIT_BAD_INPUT;
    }
    lines = is_standard_stream(o->json) ? stderr : stdout;
    subject *kernels[MAX_KERNELS + 1] = {0};

    const query *q = &o->plan.exam.query;
    bench_plan plan = {.subjects = (const subject *const *)kernels,
                       .scene = o->scene_name ? &o->scene : NULL,
                       .scene_name = o->scene_name,
                       .methods = o->method_given ? 1U << q->method : (1U << METHOD_COUNT) - 1,
                       .march = q->march,
                       .filter = o->filter,
                       .seed = o->plan.seed,
                       .seconds = o->seconds,
                       .repetitions = o->repetitions,
                       .threads = o->jobs_given ? o->plan.jobs : 1,
                       .kernel_flags = o->cflags,
                       .is_rehearsed = o->serves_again,
                       .only_list = o->list,
                       .on_case = print_case};
    bool had_incident = false;
    bool serves = o->serves || o->serves_again;
    bool opened = open_kernels(o, kernels, why);
    json_t *document = opened && !serves ? bench(&plan, &had_incident, why) : NULL;
    end_progress();
    bool done =
        serves ? opened && serve_cases(&plan, why)
               : document &&
                     (o->list || ((!o->json || write_json(o->json, document, why)) &&
                                  (!o->history || add_to_history(o->history, document, o->cflags, why))));
    json_decref(document);

    for (int i = 0; i < MAX_KERNELS; i++) {
        close_subject(kernels[i]);
    }
    return !done ? EXIT_BAD_INPUT : had_incident ? EXIT_FAULT : EXIT_PASSED;
}

const command BENCH_COMMAND = {
    "bench",
    "[SCENE]",
    "Time queries.\nCases are named shape/method/family/kernel/call/rays. --kernel may be repeated; without it, every\nkernel that needs no file or device is timed.",
    0,
    1,
    "kernel cflags source build device conventions method isa tolerance scale max-steps step seed jobs filter list min-time repetitions json history serve serve-again",
    run};
