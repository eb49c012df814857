#include "perf/studies/study.h"
#include "base/files.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "commands.h"
#include "reports/text/study.h"

static int run(command_line *line, problem *why) {
    const char *json = nullptr;
    ADD_OPTIONS(line, isa_option(), json_option(&json));
    if (!parse(line, why) || !check_writable(json, why)) {
        return EXIT_BAD_INPUT;
    }
    study found = run_study();
    write_conclusions(is_standard_stream(json) ? stderr : stdout, &found);
    bool written = !json || write_document(json, &STUDY_FORMAT, &found, why);
    free_study(&found);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const command STUDY_COMMAND = {
    .name = "study",
    .arguments = "",
    .purpose =
        "Measure the claims made for spherical ray tracing, and where it beats a BVH.\n`report` plots the --json file.",
    .run = run,
};
