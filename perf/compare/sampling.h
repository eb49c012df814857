// Timing two live sides against each other.
#ifndef PERF_COMPARE_SAMPLING_H
#define PERF_COMPARE_SAMPLING_H

#include "intervals.h"
#include "plan.h"
#include "sides.h"

// The chance that any of a comparison's intervals misses.
#define FAMILY_RISK 0.05

typedef struct pairing {
    const char *name;
    side_case *of[2]; // The case in the base and in the head, or null.
    speed_verdict verdict;
    interval log_ratio;
    double share, repeats; // Of the rays, for one short timing.
    double *logs;          // One for each pair of processes.
    size_t log_count;
} pairing;

// Goes on until no pairing is inconclusive or the time is spent.
bool sample_pairs(const side *const sides[2], pairing *pairings, size_t count, const compare_plan *plan,
                  problem *why);

// Gives a live side's cases the samples that a file's have.
bool sample_alone(const side *s, int which, pairing *pairings, size_t count, problem *why);

#endif
