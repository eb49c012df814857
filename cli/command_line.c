#include "command_line.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

const char COMMON_NOTES[] =
    "A SCENE is a JSON file, a mesh file (OBJ, STL, PLY or glTF), or one of example:csg, drilled, balls, blend, "
    "noisy, balls-N, mesh-N and random-N. The file - is standard input or output.\n"
    "Exit status: 0 passed, 1 a fault was found, 2 bad usage or input.";

// An option's key is this plus its index, so that none is a letter.
enum { FIRST_KEY = 256 };

void add_option(command_line *line, cli_option option) {
    line->options = with_room(line->options, line->option_count, sizeof option);
    line->options[line->option_count++] = option;
}

void add_heading(command_line *line, const char *heading) {
    add_option(line, (cli_option){.help = heading});
}

void add_options(command_line *line, const cli_option *options, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_option(line, options[i]);
    }
}

void free_command_line(command_line *line) {
    free(line->options);
}

const cli_option *find_option(const command_line *line, const char *name) {
    for (const cli_option *o = line->options; o < line->options + line->option_count; o++) {
        if (o->name && strcmp(o->name, name) == 0) {
            return o;
        }
    }
    return nullptr;
}

bool check_outputs(const command_line *line, problem *why) {
    for (size_t i = 0; i < line->option_count; i++) {
        const value_reader *reader = &line->options[i].reader;
        if (reader->role != OUTPUT_PATH) {
            continue;
        }
        const char *path = *(const char **)reader->target;
        if (!check_not_an_input(path, why)) {
            return false;
        }
        for (size_t k = 0; k < i; k++) {
            const value_reader *earlier = &line->options[k].reader;
            if (earlier->role == OUTPUT_PATH && are_one_output(*(const char **)earlier->target, path)) {
                return FAIL(why, "two outputs would both be written to %s", path);
            }
        }
    }
    return true;
}

typedef struct parsing {
    command_line *line;
    problem *why;
} parsing;

static bool take_option(cli_option *option, const char *value, problem *why) {
    option->last_value = value;
    if (option->is_given) {
        *option->is_given = true;
    }
    if (option->reader.role == INPUT_PATH) {
        note_input(value);
    }
    problem cause;
    return read_value(option->reader, value, &cause) ||
           FAIL(why, "--%s %s: %s", option->name, value, cause.text);
}

// argp says only that it stopped at this word.
static void describe_bad_word(const command_line *line, const char *word, problem *why) {

    const char *name = line->command->name;
    if (find_option(line, word + strspn(word, "-"))) {
        describe_problem(why, "%s needs a value", word);
    } else {
        describe_problem(why, "%s has no option %s; see `raygauge %s --help`", name, word, name);
    }
}

static error_t on_key(int key, char *value, struct argp_state *state) {
    parsing *p = state->input;
    command_line *line = p->line;
    if (key == 'h') {
        char *name = formatted("raygauge %s", line->command->name);
        argp_help(state->root_argp, stdout, ARGP_HELP_STD_HELP, name);
        free(name);
        line->showed_help = true;
        return ECANCELED;
    }
    if (key == ARGP_KEY_ERROR && !*p->why->text) {
        describe_bad_word(line, state->argv[state->next - 1], p->why);
    }
    if (key < FIRST_KEY || key >= FIRST_KEY + (int)line->option_count) {
        return ARGP_ERR_UNKNOWN;
    }
    return take_option(&line->options[key - FIRST_KEY], value, p->why) ? 0 : EINVAL;
}

// The caller frees them.
static struct argp_option *argp_options_of(const command_line *line) {
    struct argp_option *rows = zeroed(line->option_count + 2, sizeof *rows);
    for (size_t i = 0; i < line->option_count; i++) {
        const cli_option *o = &line->options[i];
        rows[i] = (struct argp_option){o->name, o->name ? FIRST_KEY + (int)i : 0, o->value,
                                       o->help ? 0 : OPTION_HIDDEN, o->help};
    }
    rows[line->option_count] = (struct argp_option){"help", 'h', .flags = OPTION_HIDDEN};
    return rows;
}

static bool take_files(command_line *line, int first, problem *why) {
    const command *c = line->command;
    line->files = (const char *const *)line->words + first;
    line->file_count = line->word_count - first;
    for (int i = 0; i < line->file_count; i++) {
        note_input(line->files[i]);
    }
    bool are_few = line->file_count < c->least_files;
    return (!are_few && line->file_count <= c->most_files) ||
           FAIL(why, "too %s arguments; usage: raygauge %s %s [options]", are_few ? "few" : "many", c->name,
                c->arguments);
}

bool parse(command_line *line, problem *why) {
    if (!line->words) {
        return false;
    }
    const command *c = line->command;
    struct argp_option *rows = argp_options_of(line);
    char *notes = formatted("%s\v%s", c->purpose, COMMON_NOTES);
    int first_file = 0;
    error_t error = argp_parse(&(struct argp){rows, on_key, c->arguments, notes}, line->word_count,
                               line->words, ARGP_SILENT | ARGP_LONG_ONLY, &first_file, &(parsing){line, why});
    free(rows);
    free(notes);
    return error == 0 && take_files(line, first_file, why) && check_outputs(line, why);
}
