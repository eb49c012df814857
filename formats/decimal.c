#include "decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// All that are exact in double.
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { MOST_POWER = 22, MOST_DIGITS = 19 };

static const char *read_digits(const char *text, uint64_t *value) {
    for (; *text >= '0' && *text <= '9'; text++) {
        *value = 10 * *value + (uint64_t)(*text - '0');
    }
    return text;
}

bool read_plain_decimal(const char *text, float *number) {
    bool negative = *text == '-';
    const char *start = text + negative;
    uint64_t digits = 0;
    const char *point = read_digits(start, &digits);
    const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
    long power = *point == '.' ? point + 1 - end : 0;
    long count = point - start - power;
    if ((*end == 'e' || *end == 'E') && (end[1] == '-' || end[1] == '+')) {
        uint64_t exponent = 0;
        const char *last = read_digits(end + 2, &exponent);
        power += (end[1] == '-' ? -1 : 1) * (long)(exponent % 100);
        end = last == end + 4 ? last : end;
    }
    size_t places = (size_t)labs(power);
    if (*end != '\0' || count == 0 || count > MOST_DIGITS || places > MOST_POWER) {
        return false;
    }
    double near = power < 0 ? (double)digits / POWERS_OF_TEN[places] : (double)digits * POWERS_OF_TEN[places];
    // That is within two of its last places, so it rounds the right way unless it is next to a tie.
    uint64_t bits = 0;
    memcpy(&bits, &near, sizeof bits);
    *number = (float)copysign(near < 0x1p127 ? near : 0, 1.0 - 2 * negative);
    return ((bits - 0x10000000 + 4) & 0x1fffffff) > 8 && near < 0x1p127;
}

char *write_decimal(char *text, float number) {
    double size = fabs((double)number);
    if (size == 0 || number == INFINITY) {
        const char *word = number > 0 ? "inf" : signbit(number) ? "-0" : "0";
        return mempcpy(text, word, strlen(word));
    }
    if (!(size >= 1e-4 && size < 1e9)) {
        return text + snprintf(text, MOST_DECIMAL_BYTES, "%.9g", number);
    }
    // The product is exact: it has 24 bits from the number and at most 28 from the power.
    int decimals = 0;
    for (int i = 0; i < 12; i++) {
        decimals += size * POWERS_OF_TEN[i] < 1e8;
    }
    uint32_t digits = (uint32_t)llrint(size * POWERS_OF_TEN[decimals]);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char backwards[MOST_DECIMAL_BYTES];
    char *start = backwards + sizeof backwards;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + digits % 10);
    }
    *text = '-';
    return mempcpy(text + (number < 0), start, (size_t)(backwards + sizeof backwards - start));
}
