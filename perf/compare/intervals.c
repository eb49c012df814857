#include "intervals.h"

#include "base/memory.h"
#include "base/problem.h"
#include "base/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

static interval about(double middle, double error, double freedom, double risk) {
    double reach = freedom >= 1 ? error * gsl_cdf_tdist_Qinv(risk / 2, freedom) : INFINITY;
    return (interval){middle, middle - reach, middle + reach};
}

interval trimmed_interval(const double *numbers, size_t count, double risk) {
    if (count < 2) {
        return about(count ? numbers[0] : NAN, 0, 0, risk);
    }
    double *sorted = memcpy(zeroed(count, sizeof *sorted), numbers, count * sizeof *numbers);
    qsort(sorted, count, sizeof *sorted, by_value);
    size_t cut = count / 5;
    size_t kept = count - 2 * cut;
    double middle = gsl_stats_mean(sorted + cut, 1, kept);
    for (size_t i = 0; i < cut; i++) {
        sorted[i] = sorted[cut];
        sorted[count - 1 - i] = sorted[count - 1 - cut];
    }
    double error = sqrt(gsl_stats_tss(sorted, 1, count) / (double)(kept * (kept - 1)));
    free(sorted);
    return about(middle, error, (double)kept - 1, risk);
}

interval difference_interval(const double *first, size_t first_count, const double *second,
                             size_t second_count, double risk) {
    double middle = gsl_stats_mean(second, 1, second_count) - gsl_stats_mean(first, 1, first_count);
    if (first_count < 2 || second_count < 2) {
        return about(middle, 0, 0, risk);
    }
    double a = gsl_stats_variance(first, 1, first_count) / (double)first_count + 1e-30;
    double b = gsl_stats_variance(second, 1, second_count) / (double)second_count + 1e-30;
    return about(middle, sqrt(a + b),
                 (a + b) * (a + b) / (a * a / (double)(first_count - 1) + b * b / (double)(second_count - 1)),
                 risk);
}

speed_verdict verdict_for(interval log_ratio, double threshold, double allowance) {
    double limit = log1p(threshold);
    if (log_ratio.low > limit + log1p(allowance)) {
        return SLOWER;
    }
    if (log_ratio.high < -limit - log1p(allowance)) {
        return FASTER;
    }
    return log_ratio.low >= -limit && log_ratio.high <= limit ? SAME : INCONCLUSIVE;
}
