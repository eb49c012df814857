#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include <stdlib.h>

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

#endif
