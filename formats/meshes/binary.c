#include "binary.h"

#include <endian.h>
#include <string.h>

static double number_from_bits(uint64_t bits, number_type type) {
    if (type.kind == FLOATING_POINT && type.size == sizeof(float)) {
        float number = 0;
        memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
        return number;
    }
    if (type.kind == FLOATING_POINT) {
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    uint64_t sign = type.kind == SIGNED_INTEGER ? (uint64_t)1 << (8 * type.size - 1) : 0;
    return bits & sign ? -(double)(2 * sign - bits) : (double)bits;
}

uint32_t little_endian_uint32(const char *bytes) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return le32toh(bits);
}

double little_endian_number(const char *bytes, number_type type) {
    // Nearly every number in a large file is of this size.
    if (type.size == sizeof(uint32_t)) {
        return number_from_bits(little_endian_uint32(bytes), type);
    }
    uint64_t bits = 0;
    for (size_t i = type.size; i > 0; i--) {
        bits = bits << 8 | (unsigned char)bytes[i - 1];
    }
    return number_from_bits(bits, type);
}

double big_endian_number(const char *bytes, number_type type) {
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++) {
        bits = bits << 8 | (unsigned char)bytes[i];
    }
    return number_from_bits(bits, type);
}
