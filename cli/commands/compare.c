#include "perf/compare/compare.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "cli/progress.h"
#include "commands.h"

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

static void print_cases(FILE *file, const json_t *document, bool timed) {
    fprintf(file, "%s against %s\n\n%-52s %-14s %s\n", text_member(document, "head"),
            text_member(document, "base"), "case", timed ? "verdict" : "", timed ? "time, head / base" : "");
    size_t i = 0;
    json_t *c = NULL;
    json_array_foreach(json_object_get(document, "cases"), i, c) {
        fprintf(file, "%-52s %-14s", text_member(c, "name"), timed ? text_member(c, "verdict") : "");
        if (!isnan(figure_member(c, "ratio"))) {
            fprintf(file, " %.3f (%.3f to %.3f)", figure_member(c, "ratio"), figure_member(c, "low"),
                    figure_member(c, "high"));
        }
        fprintf(file, *text_member(c, "remark") ? "  %s\n" : "\n", text_member(c, "remark"));
    }
    fprintf(file, "\n%s\n", text_member(document, "summary"));
}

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
        char *path = realpath(scene, NULL);
        arguments[count] = path ? path : formatted("%s", scene);
    }
    return arguments;
}

static json_t *compare_sides(const command_line *line, const compare_options *o, problem *why) {
    char **arguments = arguments_for_bench(line, o->scene);
    side_options given = {o->filter, compilation_of(&o->kernel), o->kernel.build,
                          (const char *const *)arguments};
    side base = {0};
    side head = {0};
    bool opened = prepare_kernels(&o->kernel, line->files, why) &&
                  open_side(&base, line->files[0], o->revision, &given, why) &&
                  open_side(&head, line->files[line->file_count - 1], NULL, &given, why);
    json_t *document = opened ? compare(&base, &head, &o->plan, why) : NULL;
    end_progress();
    close_side(&base);
    close_side(&head);
    free_list(arguments);
    return document;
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
    add_method_options(line, &o->query, NULL);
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
    json_t *document = compare_sides(line, &o, why);
    int status = document ? (int)figure_member(document, "outcome") : EXIT_BAD_INPUT;
    if (document) {
        print_cases(is_standard_stream(o.json) ? stderr : stdout, document, o.plan.seconds > 0);
        describe_problem(why, "%s", text_member(document, "summary"));
        status = !o.json || write_json(o.json, document, why) ? status : EXIT_BAD_INPUT;
    }
    json_decref(document);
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
