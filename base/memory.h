// Allocation in the harness. It never returns NULL: running out of memory goes to one handler, which the
// program chooses and which must not return. The caller frees what these return.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// To be called before any thread starts. The default is abort().
void set_out_of_memory_handler(void (*handler)(void));

// For what another library allocated.
__attribute__((returns_nonnull)) void *must_have(void *allocated);

__attribute__((returns_nonnull)) void *zeroed(size_t count, size_t size);

// The array with room for one more than `count`. It doubles whenever that is a power of two.
__attribute__((returns_nonnull)) void *with_room(void *array, size_t count, size_t size);

#endif
