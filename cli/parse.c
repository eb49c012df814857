// A command's arguments, through getopt.
#include "base/text.h"
#include "options.h"

#include <getopt.h>
#include <stdlib.h>

bool takes(const command *c, const option_row *row) {
    char *list = formatted(" %s ", c->option_names);
    char *word = formatted(" %s ", row->name);
    bool listed = strstr(list, word) != NULL;
    free(list);
    free(word);
    return listed;
}

enum { FIRST_CODE = 256 };

static bool apply_option(const command *c, int code, char **arguments, options *parsed, problem *why) {
    if (code == ':') {
        return FAIL(why, "%s needs a value", arguments[optind - 1]);
    }
    if (code < FIRST_CODE) {
        char letter[] = {'-', (char)optopt, '\0'};
        return FAIL(why, "%s has no option %s; see `raygauge %s --help`", c->name,
                    optopt > 0 && optopt < FIRST_CODE ? letter : arguments[optind - 1], c->name);
    }
    const option_row *row = &OPTIONS[code - FIRST_CODE];
    static const command SHARED = {.option_names =
                                       "conventions method isa tolerance scale max-steps step seed jobs"};
    static char names[MOST_PASSED_ON][32];
    if (takes(&SHARED, row) && parsed->passed_count < MOST_PASSED_ON) {
        snprintf(names[parsed->passed_count], sizeof *names, "--%s", row->name);
        parsed->passed_on[parsed->passed_count] = names[parsed->passed_count];
        parsed->passed_on[parsed->passed_count + 1] = optarg;
        parsed->passed_count += 2;
    }
    problem cause;
    return row->set(parsed, optarg, &cause) || FAIL(why, "--%s %s: %s", row->name, optarg, cause.text);
}

parse_result parse_options(const command *c, int count, char **arguments, options *parsed, problem *why) {
    *parsed = (options){.plan = default_verify_plan(NULL),
                        .picture.view = FAMILY_CAMERA,
                        .threshold = 3,
                        .budget = 45,
                        .seconds = 0.03,
                        .repetitions = 3};
    struct option known[MOST_OPTIONS + 1] = {{"help", no_argument, NULL, 'h'}};
    size_t used = 1;
    for (size_t i = 0; OPTIONS[i].name; i++) {
        if (takes(c, &OPTIONS[i])) {
            known[used++] =
                (struct option){OPTIONS[i].name, OPTIONS[i].value ? required_argument : no_argument, NULL,
                                FIRST_CODE + (int)i};
        }
    }
    for (int code = 0; (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;) {
        if (code == 'h') {
            return HELP_WANTED;
        }
        if (!apply_option(c, code, arguments, parsed, why)) {
            return PARSE_FAILED;
        }
    }
    parsed->files = arguments + optind;
    parsed->file_count = count - optind;
    if (parsed->file_count < c->least_files || parsed->file_count > c->most_files) {
        describe_problem(why, "too %s arguments; usage: raygauge %s %s [options]",
                         parsed->file_count < c->least_files ? "few" : "many", c->name, c->arguments);
        return PARSE_FAILED;
    }
    return PARSED;
}
