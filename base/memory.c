#include "memory.h"

#include <stdlib.h>

static void (*out_of_memory)(void) = abort;

void set_out_of_memory_handler(void (*handler)(void)) {
    out_of_memory = handler;
}

void *must_have(void *allocated) {
    if (!allocated) {
        out_of_memory();
        __builtin_unreachable();
    }
    return allocated;
}

void *zeroed(size_t count, size_t size) {
    return must_have(calloc(count > 0 ? count : 1, size));
}

void *with_room(void *array, size_t count, size_t size) {
    return array && (count & (count - 1)) != 0
               ? array
               : must_have(reallocarray(array, count > 0 ? 2 * count : 1, size));
}
