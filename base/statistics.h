#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include "memory.h"

#include <stdlib.h>
#include <string.h>

static inline int by_value(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

// Sorts the numbers, of which there must be at least one.
static inline double median(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, by_value);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

static inline double median_of_copy(const double *numbers, size_t count) {
    double *copy = memcpy(zeroed(count, sizeof *copy), numbers, count * sizeof *copy);
    double middle = median(copy, count);
    free(copy);
    return middle;
}

#endif
