#include "base/memory.h"
#include "help.h"
#include "subjects/plugins/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const command *const COMMANDS[] = {&VERIFY_COMMAND,
                                          &TRACE_COMMAND,
                                          &RAYS_COMMAND,
                                          &BENCH_COMMAND,
                                          &COMPARE_COMMAND,
                                          &MERGE_COMMAND,
                                          &REPORT_COMMAND,
                                          &RENDER_COMMAND,
                                          &STUDY_COMMAND,
                                          &DEVICES_COMMAND,
                                          NULL};

static int run(int count, char **arguments, problem *why) {
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout, COMMANDS);
        return EXIT_PASSED;
    }
    if (strcmp(name, "--man") == 0) {
        print_man_page(COMMANDS);
        return EXIT_PASSED;
    }
    if (strcmp(name, "--version") == 0) {
        puts("raygauge " RAYGAUGE_VERSION);
        return EXIT_PASSED;
    }
    for (size_t i = 0; COMMANDS[i]; i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0) {
            options parsed;
            parse_result result = parse_options(COMMANDS[i], count, arguments, &parsed, why);
            if (result == HELP_WANTED) {
                print_help(COMMANDS[i]);
            }
            int status = result == HELP_WANTED ? EXIT_PASSED : EXIT_BAD_INPUT;
            if (result == PARSED && check_outputs(&parsed, why)) {
                status = COMMANDS[i]->run(&parsed, why);
            }
            rg_free_shape(&parsed.scene);
            free(parsed.scene_name);
            return status;
        }
    }
    describe_problem(why, "unknown %s \"%s\"; see `raygauge --help`", *name == '-' ? "option" : "command",
                     name);
    return EXIT_BAD_INPUT;
}

// Other threads are still at work, so nothing is flushed or cleaned up.
static void end_for_lack_of_memory(void) {
    fputs("raygauge: out of memory\n", stderr);
    _exit(EXIT_BAD_INPUT);
}

int main(int count, char **arguments) {
    set_out_of_memory_handler(end_for_lack_of_memory);
    if (count < 2) {
        print_usage(stderr, COMMANDS);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(arguments[1], HOST_COMMAND) == 0) {
        return serve_plugin();
    }
    problem why = {""};
    int status = run(count - 1, arguments + 1, &why);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != EXIT_BAD_INPUT) {
        describe_problem(&why, "cannot write standard output: %s", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (status == EXIT_BAD_INPUT) {
        fprintf(stderr, "raygauge: %s\n", why.text);
    }
    return status;
}
