// Allocation in the harness and the oracle. It never returns null: running out of memory is fatal().
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// For what another library allocates.
void require_memory(bool had_enough);
__attribute__((returns_nonnull)) void *must_have(void *allocated);

__attribute__((returns_nonnull)) void *zeroed(size_t count, size_t size);

// The array with room for one more than `count`. It doubles whenever that is a power of two.
__attribute__((returns_nonnull)) void *with_room(void *array, size_t count, size_t size);

#endif
