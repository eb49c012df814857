#ifndef CLI_MAN_PAGE_H
#define CLI_MAN_PAGE_H

#include "command_line.h"

// The list ends with null.
void print_man_page(const command *const *commands);

#endif
