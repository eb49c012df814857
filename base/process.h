// Running another program. No shell is involved, so arguments stay as they are.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "problem.h"

#include <stdio.h>
#include <sys/types.h>

// Waits for it to succeed. Its output goes to standard error. The folder may be null.
bool run_program(const char *const *arguments, const char *folder, problem *why);

// A user's own command line, through the shell.
bool run_command(const char *command, const char *folder, problem *why);

// A running program's standard input and output.
typedef struct child_process {
    pid_t process;
    FILE *from;
} child_process;

// It must be ended either way, which returns whether the program succeeded.
bool start_child(child_process *c, const char *const *arguments, const char *folder, bool hides_errors,
                 problem *why);
__attribute__((format(printf, 2, 3))) void tell(const child_process *c, const char *format, ...);
bool stop_child(child_process *c);

// null if the program fails. The caller frees it.
char *first_line_from(const char *const *arguments);

// By a clock that all processes share.
double monotonic_seconds(void);

// A new folder under $TMPDIR, or null. Removing it also frees its name.
char *make_scratch_folder(problem *why);
void remove_scratch_folder(char *folder);

#endif
