#include "options.h"
#include "subjects/plugins/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const command *const COMMANDS[] = {&VERIFY_COMMAND,  &TRACE_COMMAND,  &RAYS_COMMAND,   &BENCH_COMMAND,
                                          &COMPARE_COMMAND, &MERGE_COMMAND,  &REPORT_COMMAND, &RENDER_COMMAND,
                                          &STUDY_COMMAND,   &DEVICES_COMMAND};

static void print_usage(FILE *file) {
    fputs("usage: raygauge COMMAND [arguments] [options]\n\n", file);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *purpose = COMMANDS[i]->purpose;
        fprintf(file, "  %-8s %.*s\n", COMMANDS[i]->name, (int)strcspn(purpose, "\n"), purpose);
    }
    fputs("\n`raygauge COMMAND --help` lists a command's options.\n", file);
}

static int run(int count, char **arguments, problem *why) {
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return EXIT_PASSED;
    }
    if (strcmp(name, "--version") == 0) {
        puts("raygauge " RAYGAUGE_VERSION);
        return EXIT_PASSED;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0) {
            options parsed;
            parse_result result = parse_options(COMMANDS[i], count, arguments, &parsed, why);
            if (result == HELP_WANTED) {
                print_help(COMMANDS[i]);
            }
            int status = result == PARSED        ? COMMANDS[i]->run(&parsed, why)
                         : result == HELP_WANTED ? EXIT_PASSED
                                                 : EXIT_BAD_INPUT;
            rg_free_shape(&parsed.scene);
            free(parsed.scene_name);
            return status;
        }
    }
    describe_problem(why, "unknown %s \"%s\"; see `raygauge --help`", *name == '-' ? "option" : "command",
                     name);
    return EXIT_BAD_INPUT;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_usage(stderr);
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
