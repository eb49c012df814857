#include "verify.h"

#include "base/memory.h"
#include "leaks.h"
#include "replay.h"
#include "search.h"
#include "tally.h"
#include "tasks.h"

#include <omp.h>
#include <stdatomic.h>

// A chunk is what a thread takes at a time, and what shards divide.
enum { CHUNK_RAYS = RUNNER_BLOCKS * BLOCK_RAYS };

// A shape is given up after this many crashes, or one hang.
enum { MOST_INCIDENTS = 8 };

typedef struct schedule {
    const verify_plan *plan;
    task_list list;
    atomic_uint_fast64_t next_chunk;
    atomic_int incidents[RG_KIND_COUNT];
} schedule;

// Walks take their rays from these families in turn.
static family family_to_walk(const ray_source *rays, uint64_t first) {
    static const family WALKED[] = {FAMILY_AIMED, FAMILY_GRAZING, FAMILY_INSIDE, FAMILY_EDGES,
                                    FAMILY_FAR,   FAMILY_SCALED,  FAMILY_OFFSET};
    return WALKED[first / BLOCK_RAYS % (COUNT_OF(WALKED) - (rays->scene ? 2 : 0))];
}

static fault examine_chunk(const task *t, verify_worker *x, uint64_t first) {
    fault trouble = FAULT_NONE;
    size_t used = 0;
    ray_source rays = t->rays;
    for (uint64_t end = first + CHUNK_RAYS; first < end && first < t->ray_count && trouble == FAULT_NONE;
         first += BLOCK_RAYS) {
        size_t count = t->ray_count - first < BLOCK_RAYS ? t->ray_count - first : BLOCK_RAYS;
        if (t->source == SOURCE_MESHES) {
            trouble = examine_mesh(x, rays.seed, &rays.range, first, count);
        } else if (t->source == SOURCE_WALK) {
            rays.family = family_to_walk(&rays, first);
            draw_block(x, used, &rays, first, count);
            begin_walks(x, used);
            used += x->from[used].info.has_inside;
        } else {
            draw_block(x, used++, &rays, first, count);
        }
    }
    if (used > 0) {
        examine_blocks(x, used, &trouble);
    }
    return trouble;
}

static void work(schedule *s, results *total) {
    const verify_plan *plan = s->plan;
    verify_worker *x = open_worker(&plan->config);
    uint64_t rounds = (plan->rays + CHUNK_RAYS - 1) / CHUNK_RAYS;
    uint64_t chunks = s->list.count * rounds;
    // Taking the tasks in turn keeps the pace even, and finds a fault in any of them early.
    // The raster method draws a view once for all of its rays, so it keeps to one task at a time.
    bool in_turn = plan->config.query.method != METHOD_RASTER;
    for (uint64_t number = s->next_chunk++; number < chunks; number = s->next_chunk++) {
        uint64_t which = in_turn ? number % s->list.count : number / rounds;
        uint64_t round = in_turn ? number / s->list.count : number % rounds;
        const task *t = &s->list.tasks[which];
        rg_kind kind = t->rays.kind;
        if (!is_in_shard(plan, which + round) || s->incidents[kind] >= MOST_INCIDENTS) {
            continue;
        }
        if (plan->progress && omp_get_thread_num() == 0) {
            plan->progress((double)number / (double)chunks);
        }
        fault trouble = examine_chunk(t, x, round * CHUNK_RAYS);
        bool enough = trouble == FAULT_HUNG ||
                      (plan->stops_at_fault && x->results->cells[kind][t->source].counts[FAULTY] > 0);
        if (enough || trouble != FAULT_NONE) {
            s->incidents[kind] += enough ? MOST_INCIDENTS : 1;
        }
    }
    close_worker(x, total);
}

// If MPFR disagrees with the filter on a ray that will be shown, the ray's cell becomes undecided.
static void confirm_in(oracle *o, const verify_config *e, results *r, finding *f) {
    confirm(o, e, f);
    cell *c = &r->cells[f->shape.kind][f->source];
    if (is_finding(f) && f->verdict.undecided && c->counts[UNDECIDED] == 0) {
        c->counts[UNDECIDED] = 1;
        c->first_undecided = *f;
    }
}

static void confirm_findings(const verify_config *e, results *r) {
    oracle *o = open_oracle();
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            confirm_in(o, e, r, &r->cells[kind][source].worst);
        }
    }
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        confirm_in(o, e, r, &r->groups.slots[i].plainest);
    }
    close_oracle(o);
}

results *verify(const verify_plan *plan, problem *why) {
    schedule s = {.plan = plan};
    results *r = new_results(describe_run(plan));
    r->shard = plan->shard;
    r->shards = plan->shards;
    for (int kind = 0; kind < RG_KIND_COUNT && plan->config.baseline; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const exception *recorded = &plan->config.baseline->exceptions[kind][source];
            r->exceptions[kind][source] = (exception){recorded->summary, .lacks_rays = recorded->lacks_rays};
        }
    }
    bool replays = plan->corpus && !plan->answers && plan->shard <= 1;
    if (!resolve_plan(plan, &s.list, why) || (replays && !examine_corpus(plan, r, why)) ||
        (plan->input && !examine_input(plan, r, why))) {
        free_results(r);
        return nullptr;
    }
#pragma omp parallel num_threads(plan->jobs)
    work(&s, r);
    if (plan->search_seconds > 0) {
        search(plan, r);
    }
    confirm_findings(&plan->config, r);
    return r;
}
