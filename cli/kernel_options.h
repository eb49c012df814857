// The options that name kernels and say how they are built, and opening those kernels.
#ifndef CLI_KERNEL_OPTIONS_H
#define CLI_KERNEL_OPTIONS_H

#include "command_line.h"
#include "subjects/back_ends.h"

enum { MAX_KERNELS = 16, MAX_SOURCES = 256 };

typedef struct kernel_options {
    const char *names[MAX_KERNELS + 1], *sources[MAX_SOURCES + 1]; // They end with null.
    const char *cflags, *build, *conventions;
} kernel_options;

// --kernel, and then the options of add_build_options().
void add_kernel_options(command_line *line, kernel_options *o);
void add_build_options(command_line *line, kernel_options *o);

cli_option conventions_option(kernel_options *o);

// These two take effect as they are read, also in the processes that run kernels.
cli_option device_option(void);
cli_option isa_option(void);

compilation compilation_of(const kernel_options *o);

// Runs --build, and refuses --source where none of these kernels would take it. The list ends with null.
bool prepare_kernels(const kernel_options *o, const char *const *names, problem *why);

// The conventions may be null.
subject *open_kernel(const char *name, const compilation *how, const char *declared, problem *why);

// The one kernel that was asked for, or the built-in one.
subject *open_chosen_kernel(const kernel_options *o, problem *why);

#endif
