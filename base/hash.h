// Hashes that result files and file names hold, and which therefore stay as they are.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// FNV-1a, going on from an earlier hash or from 0.
static inline uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t count) {
    hash = hash ? hash : 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}

static inline uint64_t mixed_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static inline uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

#endif
