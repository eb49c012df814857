#include "text.h"

#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = nullptr;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? nullptr : text);
}

void append_text(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
