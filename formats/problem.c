#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void describe_problem(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
}

void *must_have(void *allocated) {
    if (!allocated) {
        fputs("raygauge: out of memory\n", stderr);
        _exit(2);
    }
    return allocated;
}

void *zeroed(size_t count, size_t size) {
    return must_have(calloc(count > 0 ? count : 1, size));
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

void append_text(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void *with_room(void *array, size_t count, size_t size) {
    return array && (count & (count - 1)) != 0
               ? array
               : must_have(reallocarray(array, count > 0 ? 2 * count : 1, size));
}

uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t count) {
    hash = hash ? hash : 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}

enum { LONGEST_NAME = 40 };

size_t edits_between(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best =
                i == 0 || j == 0 ? i + j : edits[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
            best = i > 0 && edits[i - 1][j] < best ? edits[i - 1][j] + 1 : best;
            best = j > 0 && edits[i][j - 1] < best ? edits[i][j - 1] + 1 : best;
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            edits[i][j] = swapped && edits[i - 2][j - 2] < best ? edits[i - 2][j - 2] + 1 : best;
        }
    }
    return edits[rows][columns];
}

bool unknown_name(problem *why, const char *what, const char *name, const char *lead,
                  const char *const *known, size_t count) {
    const char *closest = NULL;
    size_t fewest = 2 + strlen(name) / 4;
    for (size_t i = 0; i < count; i++) {
        size_t edits =
            *name && strncasecmp(name, known[i], strlen(name)) == 0 ? 1 : edits_between(name, known[i]);
        closest = edits < fewest && edits < strlen(known[i]) ? known[i] : closest;
        fewest = closest == known[i] ? edits : fewest;
    }
    describe_problem(
        why, closest ? "unknown %s \"%.80s\" (did you mean \"%s\"?); %s" : "unknown %s \"%.80s\"%s; %s", what,
        name, closest ? closest : "", lead);
    for (size_t i = 0; i < count; i++) {
        append_text(why->text, sizeof why->text, "%s %s", i > 0 ? "," : "", known[i]);
    }
    return false;
}
