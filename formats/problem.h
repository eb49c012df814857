// Why something failed, in words for the user.
#ifndef FORMATS_PROBLEM_H
#define FORMATS_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct problem {
    char text[1024];
} problem;

__attribute__((format(printf, 2, 3))) void describe_problem(problem *why, const char *format, ...);

// Sets the text and is false, to be returned.
#define FAIL(why, ...) (describe_problem(why, __VA_ARGS__), false)

// Letters added, dropped, changed or swapped with the next, in any case.
size_t edits_between(const char *a, const char *b);

// Says that the name is unknown, suggests the known one that is spelt most like it, and lists them all after
// `lead`. It is false, like FAIL.
bool unknown_name(problem *why, const char *what, const char *name, const char *lead,
                  const char *const *known, size_t count);

// These end the program with status 2 when memory runs out. The caller frees what they return.
__attribute__((returns_nonnull)) void *must_have(void *allocated);
__attribute__((returns_nonnull)) void *zeroed(size_t count, size_t size);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *formatted(const char *format, ...);

// The array with room for one more than `count`. It doubles whenever that is a power of two.
__attribute__((returns_nonnull)) void *with_room(void *array, size_t count, size_t size);

// FNV-1a, going on from an earlier hash or from 0.
uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t count);

// Adds to the string in `text`, as far as there is room.
__attribute__((format(printf, 3, 4))) void append_text(char *text, size_t size, const char *format, ...);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
