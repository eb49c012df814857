#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void describe_problem(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
}

static void (*fatal_handler)(const char *cause);

void set_fatal_handler(void (*handler)(const char *cause)) {
    fatal_handler = handler;
}

void fatal(const char *cause) {
    if (fatal_handler) {
        fatal_handler(cause);
    }
    abort();
}
