#include "memory.h"

#include "problem.h"

#include <stdlib.h>

void require_memory(bool had_enough) {
    if (!had_enough) {
        fatal("out of memory");
    }
}

void *must_have(void *allocated) {
    require_memory(allocated != nullptr);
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
