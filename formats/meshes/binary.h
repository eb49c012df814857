// Numbers as binary mesh files store them.
#ifndef FORMATS_MESHES_BINARY_H
#define FORMATS_MESHES_BINARY_H

#include <stddef.h>
#include <stdint.h>

typedef enum number_kind { UNSIGNED_INTEGER, SIGNED_INTEGER, FLOATING_POINT } number_kind;

typedef struct number_type {
    number_kind kind;
    size_t size; // In bytes: 1, 2, 4 or 8.
} number_type;

// The bytes need no alignment.
double little_endian_number(const char *bytes, number_type type);
double big_endian_number(const char *bytes, number_type type);
uint32_t little_endian_uint32(const char *bytes);

#endif
