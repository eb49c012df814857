#include "perf/compare/compare.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "cli/progress.h"
#include "commands.h"
#include "reports/text/comparison.h"

#include <stdlib.h>

typedef struct compare_options {
    compare_plan plan;
    kernel_options kernel;
    double percent;
    const char *revision, *scene, *filter, *json;
    // These are only checked here. Each side's bench reads them again.
    query query;
    uint64_t seed;
} compare_options;

// The arguments that each side's bench is given, the last value of each option. The caller frees the list.
static char **arguments_for_bench(const command_line *line, const char *scene) {
    static const char *const PASSED_ON[] = {"conventions", "method", "isa",  "tolerance", "scale",
                                            "max-steps",   "step",   "seed", "jobs"};
    char **arguments = zeroed(COUNT_OF(PASSED_ON) + 2, sizeof *arguments);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++) {
        const char *value = find_option(line, PASSED_ON[i])->last_value;
        if (value) {
            arguments[count++] = formatted("--%s=%s", PASSED_ON[i], value);
        }
    }
    if (scene) {
        // The base's workers may run in another folder.
        char *path = realpath(scene, nullptr);
        arguments[count] = path ? path : formatted("%s", scene);
    }
    return arguments;
}

static bool compare_sides(const command_line *line, const compare_options *o, comparison *result,
                          problem *why) {
    char **arguments = arguments_for_bench(line, o->scene);
    side_options given = {o->filter, compilation_of(&o->kernel), o->kernel.build,
                          (const char *const *)arguments};
    side base = {0};
    side head = {0};
    bool opened = prepare_kernels(&o->kernel, line->files, why) &&
                  open_side(&base, line->files[0], o->revision, &given, why) &&
                  open_side(&head, line->files[line->file_count - 1], nullptr, &given, why);
    bool compared = opened && compare(&base, &head, &o->plan, result, why);
    end_progress();
    close_side(&base);
    close_side(&head);
    free_list(arguments);
    return compared;
}

static void add_compare_options(command_line *line, compare_options *o) {
    add_heading(line, "The comparison:");
    ADD_OPTIONS(
        line,
        {"git", "REV", "take the base from this commit, leaving the working tree alone",
         as_text(&o->revision)},
        {"scene", "SCENE", "compare on this scene, in place of the standard shapes", as_input(&o->scene)},
        {"filter", "REGEX", "the cases whose names match (default: 65,536 aimed rays)", as_text(&o->filter)},
        seed_option(&o->seed),
        {"threshold", "PERCENT", "the least change in time that counts (default 3)",
         as_number(&o->percent, 0.1, 1000)},
        {"budget", "SECONDS",
         "the most time to sample for (default 45); 0 compares only steps, nodes and faults",
         as_number(&o->plan.seconds, 0, 1e6)},
        jobs_option(&o->plan.threads, "threads (default 1)"), json_option(&o->json));
    add_heading(line, "The kernels:");
    add_build_options(line, &o->kernel);
    add_method_options(line, &o->query, nullptr);
}

static int run(command_line *line, problem *why) {
    compare_options o = {.plan = {.seconds = 45, .threads = 1, .progress = show_progress}, .percent = 3};
    add_compare_options(line, &o);
    if (!parse(line, why) || !check_writable(o.json, why)) {
        return EXIT_BAD_INPUT;
    }
    if (line->file_count != (o.revision ? 1 : 2)) {
        describe_problem(why, "compare takes BASE HEAD, or --git REV HEAD");
        return EXIT_BAD_INPUT;
    }
    o.plan.threshold = o.percent / 100;
    comparison result = {0};
    if (!compare_sides(line, &o, &result, why)) {
        return EXIT_BAD_INPUT;
    }
    write_comparison(is_standard_stream(o.json) ? stderr : stdout, &result, o.plan.seconds > 0);
    describe_problem(why, "%s", result.summary);
    bool written = !o.json || write_document(o.json, &COMPARISON_FORMAT, &result, why);
    int status = written ? result.exit_status : EXIT_BAD_INPUT;
    free_comparison(&result);
    return status;
}

const command COMPARE_COMMAND = {
    .name = "compare",
    .arguments = "BASE HEAD",
    .purpose =
        "Tell whether HEAD is slower or less accurate than BASE.\nEach is a kernel, a build folder of raygauge, or a JSON file from bench or from Google Benchmark. With --git REV, give only HEAD: the base is its version at that commit.",
    .least_files = 1,
    .most_files = 2,
    .run = run,
};
