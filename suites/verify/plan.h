// What a verify run is to cover.
#ifndef SUITES_VERIFY_PLAN_H
#define SUITES_VERIFY_PLAN_H

#include "worker.h"

typedef struct verify_plan {
    verify_config config;
    const rg_shape *scene; // null: the catalogue.
    const char *scene_name;
    unsigned shapes;     // Bit k selects kind k. None: all that the kernel has.
    unsigned families;   // Likewise, with SOURCE_MESHES among them. None: all that fit.
    unsigned left_out;   // Families that are not run, though they fit.
    uint64_t rays;       // For each shape and family.
    bool rays_are_given; // Otherwise a value function, which is slow to sample, gets fewer.
    uint64_t seed;
    working_range range;
    const char *input;   // Rays from this file in place of the families.
    const char *answers; // Answers to them from this file in place of the kernel.
    const char *corpus;  // A folder of past failures, replayed first.
    bool walks;
    double search_seconds;
    int shard, shards; // From 1; 0 of 0 for the whole run.
    int jobs;
    bool stops_at_fault;
    void (*progress)(double share_done);
} verify_plan;

verify_plan default_verify_plan(const subject *s);

bool plan_has_shape(const verify_plan *plan, rg_kind kind);
bool plan_has_source(const verify_plan *plan, rg_kind kind, int source);

// null, or why the family or SOURCE_MESHES has no rays for the shape.
const char *source_unfit(const verify_plan *plan, rg_kind kind, int source);

uint64_t rays_for(const verify_plan *plan, rg_kind kind);
bool plan_walks(const verify_plan *plan, const shape_info *s);
bool plan_walks_kind(const verify_plan *plan, rg_kind kind);
bool is_in_shard(const verify_plan *plan, uint64_t chunk);
ray_source source_for(const verify_plan *plan, rg_kind kind, family f);

// The settings, as result files hold them.
run_settings describe_run(const verify_plan *plan);

#endif
