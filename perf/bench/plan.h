// Which cases to time, and how.
#ifndef PERF_BENCH_PLAN_H
#define PERF_BENCH_PLAN_H

#include "subjects/subject.h"

typedef struct bench_plan {
    const subject *const *subjects; // Ends with null.
    const rg_shape *scene;          // null: the standard shape of each kind.
    const char *scene_name;
    unsigned methods; // Bit m selects method m.
    rg_march_options march;
    const char *filter; // An extended regular expression. null: 65,536 aimed rays, and the sweep of the gap.
    uint64_t seed;
    double seconds;
    int repetitions;
    int threads;
    const char *kernel_flags; // Or null.
    bool is_rehearsed;        // Plug-ins have got through every case before.
    bool only_list;           // Report each case with a time of NaN, and run none.
    void (*on_case)(const char *name, double ns_per_ray, const char *remark, double share_done);
} bench_plan;

#endif
