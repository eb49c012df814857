// Building strings.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>

// The caller frees it.
__attribute__((returns_nonnull, format(printf, 1, 2))) char *formatted(const char *format, ...);

// Adds to the string in `text`, as far as there is room.
__attribute__((format(printf, 3, 4))) void append_text(char *text, size_t size, const char *format, ...);

static inline const char *or_empty(const char *text) {
    return text ? text : "";
}

#endif
