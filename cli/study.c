#include "perf/studies/study.h"
#include "base/files.h"
#include "options.h"

static int run(options *o, problem *why) {
    if (!check_writable(o->json, why)) {
        return EXIT_BAD_INPUT;
    }
    json_t *document = study();
    size_t i = 0;
    json_t *exhibit = NULL;
    json_array_foreach(json_object_get(document, "exhibits"), i, exhibit) {
        fprintf(is_standard_stream(o->json) ? stderr : stdout, "%s\n  %s\n", text_member(exhibit, "title"),
                text_member(exhibit, "finding"));
    }
    bool written = !o->json || write_json(o->json, document, why);
    json_decref(document);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const command STUDY_COMMAND = {
    "study",
    "",
    "Measure the claims made for spherical ray tracing, and where it beats a BVH.\n`report` plots the --json file.",
    0,
    0,
    "isa json",
    run};
