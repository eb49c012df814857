#include "perf/compare/compare.h"
#include "base/files.h"
#include "options.h"

#include <stdlib.h>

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

static int run(options *o, problem *why) {
    if (!check_writable(o->json, why) || (o->file_count != (o->revision ? 1 : 2) &&
                                          !FAIL(why, "compare takes BASE HEAD, or --git REV HEAD"))) {
        return EXIT_BAD_INPUT;
    }
    // The base's workers may run in another folder.
    char *scene = o->compared_scene ? realpath(o->compared_scene, NULL) : NULL;
    o->passed_on[o->passed_count] = scene ? scene : o->compared_scene;
    side_options given = {o->filter, compilation_of(o), o->build, o->passed_on};
    side sides[2] = {0};
    compare_plan plan = {o->threshold / 100, o->budget, o->jobs_given ? o->plan.jobs : 1, show_progress};
    bool opened = prepare_kernels(o, (const char *const *)o->files, o->file_count, why) &&
                  open_side(&sides[0], o->files[0], o->revision, &given, why) &&
                  open_side(&sides[1], o->files[o->file_count - 1], NULL, &given, why);
    json_t *document = opened ? compare(&sides[0], &sides[1], &plan, why) : NULL;
    end_progress();
    close_side(&sides[0]);
    close_side(&sides[1]);
    free(scene);
    int status = document ? (int)figure_member(document, "outcome") : EXIT_BAD_INPUT;
    if (document) {
        print_cases(is_standard_stream(o->json) ? stderr : stdout, document, plan.seconds > 0);
        describe_problem(why, "%s", text_member(document, "summary"));
        status = !o->json || write_json(o->json, document, why) ? status : EXIT_BAD_INPUT;
    }
    json_decref(document);
    return status;
}

const command COMPARE_COMMAND = {
    "compare",
    "BASE HEAD",
    "Tell whether HEAD is slower or less accurate than BASE.\nEach is a kernel, a build folder of raygauge, or a JSON file from bench or from Google Benchmark.\nWith --git REV, give only HEAD: the base is its version at that commit.",
    1,
    2,
    "git scene cflags source build device conventions method isa tolerance scale max-steps step seed jobs filter threshold budget json",
    run};
