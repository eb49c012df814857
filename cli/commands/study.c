#include "perf/studies/study.h"
#include "base/files.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "commands.h"

static int run(command_line *line, problem *why) {
    const char *json = NULL;
    ADD_OPTIONS(line, isa_option(), json_option(&json));
    if (!parse(line, why) || !check_writable(json, why)) {
        return EXIT_BAD_INPUT;
    }
    json_t *document = study();
    size_t i = 0;
    json_t *exhibit = NULL;
    json_array_foreach(json_object_get(document, "exhibits"), i, exhibit) {
        fprintf(is_standard_stream(json) ? stderr : stdout, "%s\n  %s\n", text_member(exhibit, "title"),
                text_member(exhibit, "finding"));
    }
    bool written = !json || write_json(json, document, why);
    json_decref(document);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const command STUDY_COMMAND = {
    .name = "study",
    .arguments = "",
    .purpose =
        "Measure the claims made for spherical ray tracing, and where it beats a BVH.\n`report` plots the --json file.",
    .run = run,
};
