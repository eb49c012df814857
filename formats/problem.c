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
    return array && (count & (count - 1)) != 0 ? array : must_have(reallocarray(array, count > 0 ? 2 * count : 1, size));
}

uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t count) {
    hash = hash ? hash : 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}
