// How closely, and for how long, two sides are compared.
#ifndef PERF_COMPARE_PLAN_H
#define PERF_COMPARE_PLAN_H

typedef struct compare_plan {
    double threshold; // A share, such as 0.03.
    double seconds;   // For timing; 0 compares only the signals.
    int threads;
    void (*progress)(double share_done);
} compare_plan;

#endif
