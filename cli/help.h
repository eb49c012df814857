// The usage, a command's help and the man page, all from the tables of commands and options.
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "options.h"

// The lists of commands end with NULL.
void print_usage(FILE *file, const command *const *commands);
void print_help(const command *c);
void print_man_page(const command *const *commands);

#endif
