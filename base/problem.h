// Why something failed, in words for the user.
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct problem {
    char text[1024];
} problem;

__attribute__((format(printf, 2, 3))) void describe_problem(problem *why, const char *format, ...);

// Sets the text and is false, to be returned.
#define FAIL(why, ...) (describe_problem(why, __VA_ARGS__), false)

#endif
