// One command's arguments, through argp. A command adds its options, and then parses them.
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "values.h"

enum { EXIT_PASSED = 0, EXIT_FAULT = 1, EXIT_BAD_INPUT = 2 };

typedef struct cli_option {
    const char *name;  // null for a heading.
    const char *value; // null for a switch.
    const char *help;  // null for an option that is for raygauge's own use.
    value_reader reader;
    bool *is_given;         // Or null.
    const char *last_value; // Once it is parsed; null if it was not given.
} cli_option;

typedef struct command_line command_line;

typedef struct command {
    const char *name, *arguments, *purpose;
    int least_files, most_files;
    int (*run)(command_line *, problem *why); // Returns the exit status.
} command;

struct command_line {
    const command *command;
    char **words; // From the command's name on. null if its options are only to be added.
    int word_count;
    cli_option *options;
    size_t option_count;
    const char *const *files; // Once it is parsed: the arguments that are not options, and then null.
    int file_count;
    bool showed_help;
};

void add_option(command_line *line, cli_option option);
void add_heading(command_line *line, const char *heading);
void add_options(command_line *line, const cli_option *options, size_t count);

#define ADD_OPTIONS(line, ...)                                                                               \
    add_options(line, (const cli_option[]){__VA_ARGS__},                                                     \
                sizeof((const cli_option[]){__VA_ARGS__}) / sizeof(cli_option))

// Whether the command is to go on.
bool parse(command_line *line, problem *why);

// null if the command has none of that name.
const cli_option *find_option(const command_line *line, const char *name);

// Refuses outputs that would replace each other, or an input: one that the options name, or that has been
// read since.
bool check_outputs(const command_line *line, problem *why);

void free_command_line(command_line *line);

extern const char COMMON_NOTES[];

#endif
