
#include "commands/commands.h"
#include "man_page.h"
#include "oracle/oracle.h"
#include "subjects/back_ends.h"
#include "subjects/plugins/host.h"
#include "suites/scenes/generated_meshes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const command *const COMMANDS[] = {
    &VERIFY_COMMAND, &TRACE_COMMAND,  &RAYS_COMMAND,  &BENCH_COMMAND,   &COMPARE_COMMAND, &MERGE_COMMAND,
    &REPORT_COMMAND, &RENDER_COMMAND, &STUDY_COMMAND, &DEVICES_COMMAND, nullptr};

static void print_usage(FILE *file) {
    fputs("usage: raygauge COMMAND [arguments] [options]\n\n", file);
    for (const command *const *c = COMMANDS; *c; c++) {
        fprintf(file, "  %-8s %.*s\n", (*c)->name, (int)strcspn((*c)->purpose, "\n"), (*c)->purpose);
    }
    fputs("\n`raygauge COMMAND --help` lists a command's options.\n", file);
}

static int run(int count, char **arguments, problem *why) {
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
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
            command_line line = {COMMANDS[i], arguments, count};
            int status = COMMANDS[i]->run(&line, why);
            free_command_line(&line);
            release_kept_shapes();
            release_mesh_indexes();
            return line.showed_help ? EXIT_PASSED : status;
        }
    }
    describe_problem(why, "unknown %s \"%s\"; see `raygauge --help`", *name == '-' ? "option" : "command",
                     name);
    return EXIT_BAD_INPUT;
}

// Other threads are still at work, so nothing is flushed or cleaned up.
static void end_at_once(const char *cause) {
    fprintf(stderr, "raygauge: %s\n", cause);
    _exit(EXIT_BAD_INPUT);
}

int main(int count, char **arguments) {
    set_fatal_handler(end_at_once);
    if (count < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(arguments[1], HOST_COMMAND) == 0) {
        // The kernel's own destructors are not run.
        _exit(serve_plugin(find_back_end) ? EXIT_PASSED : EXIT_BAD_INPUT);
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
