// Why something failed, in words for the user.
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

typedef struct problem {
    char text[1024];
} problem;

__attribute__((format(printf, 2, 3))) void describe_problem(problem *why, const char *format, ...);

// Sets the text and is false, to be returned.
#define FAIL(why, ...) (describe_problem(why, __VA_ARGS__), false)

// For what no caller can mend: memory has run out, or a device is lost. It goes to the program's handler,
// which must not return. Until one is set, before any thread starts, that is abort().
[[noreturn]] void fatal(const char *cause);
void set_fatal_handler(void (*handler)(const char *cause));

#endif
