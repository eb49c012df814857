// The benchmark cases in a report, each as it was last timed.
#ifndef REPORTS_COLLECTION_TIMED_CASES_H
#define REPORTS_COLLECTION_TIMED_CASES_H

#include "formats/results/bench.h"
#include "trends.h"

typedef struct timed_case {
    timing timing;
    double run_time;
    char *platform; // The machine and the compiler.
    bool is_ours;   // Its name has these parts. In another project's case they are "".
    const char *shape, *method, *family, *kernel, *call, *rays;
    char *parts; // Holds them.
} timed_case;

typedef struct timed_cases {
    timed_case *items;
    size_t count;
    name_set names;
} timed_cases;

// Notes every timing in the history, and takes from the file those that are the latest.
void add_timed_cases(timed_cases *cases, bench_file *file, history *h);
void free_timed_cases(timed_cases *cases);

// The median time of the case with these parts, or NaN.
double time_of_case(const timed_cases *cases, const char *shape, const char *method, const char *family,
                    const char *kernel, const char *call, const char *rays);

#endif
