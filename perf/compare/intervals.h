// Confidence intervals for the logarithm of a ratio of times, and the verdict that each allows.
#ifndef PERF_COMPARE_INTERVALS_H
#define PERF_COMPARE_INTERVALS_H

#include "formats/results/comparison.h"

typedef struct interval {
    double middle, low, high;
} interval;

// `risk` is the chance that the interval misses. With too few numbers it is infinite.

// About the mean of the middle three fifths (Tukey and McLaughlin), which a disturbed process hardly moves.
interval trimmed_interval(const double *numbers, size_t count, double risk);

// For the second's mean less the first's (Welch).
interval difference_interval(const double *first, size_t first_count, const double *second,
                             size_t second_count, double risk);

// A change must be beyond the threshold, a share such as 0.03, by the allowance too.
speed_verdict verdict_for(interval log_ratio, double threshold, double allowance);

#endif
