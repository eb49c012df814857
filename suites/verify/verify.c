#include "verify.h"

#include "base/memory.h"
#include "formats/scene.h"
#include "leaks.h"
#include "replay.h"
#include "search.h"

#include <omp.h>
#include <stdatomic.h>

// A chunk is what a thread takes at a time, and what shards divide.
enum { CHUNK_RAYS = RUNNER_BLOCKS * BLOCK_RAYS };

// A shape is given up after this many crashes, or one hang.
enum { MOST_INCIDENTS = 8 };

typedef struct task {
    rg_kind kind;
    int source;
} task;

typedef struct schedule {
    const verify_plan *plan;
    task tasks[RG_KIND_COUNT * SOURCE_COUNT];
    size_t task_count;
    atomic_uint_fast64_t next_chunk;
    atomic_int incidents[RG_KIND_COUNT];
} schedule;

// Something that was asked for by name and cannot be run must not pass in silence.
static bool check_shapes(const verify_plan *plan, const subject *kernel, problem *why) {
    const query *q = &(query){kernel, plan->exam.query.method, plan->exam.query.march};
    bool any = false;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        bool in_scene = plan->scene && plan->scene->kind == kind;
        if ((plan->shapes >> kind & 1) && plan->scene && !in_scene) {
            return FAIL(why, "--shape %s: the scene is a %s", shape_name(kind),
                        shape_name(plan->scene->kind));
        }
        if (in_scene ? !check_scene(q, plan->scene, why)
                     : (plan->shapes >> kind & 1) && !check_routine(q, kind, why)) {
            return false;
        }
        any |= plan_has_shape(plan, kind);
    }
    return any ||
           (plan->exam.rival
                ? FAIL(why, "the two kernels share no shape by the %s method", METHOD_NAMES[q->method])
                : FAIL(why, "the kernel %s has no %s method", q->subject->name, METHOD_NAMES[q->method]));
}

static bool list_walks(schedule *s, problem *why) {
    const verify_plan *plan = s->plan;
    bool any = false;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        if (plan_walks_kind(plan, kind)) {
            any = true;
            s->tasks[s->task_count] = (task){kind, SOURCE_WALK};
            s->task_count += !plan->input;
        }
    }
    return any || !plan->walks ||
           FAIL(why, "--walk needs a closed solid, and an exact kernel that reports where a ray leaves it");
}

static bool list_tasks(schedule *s, problem *why) {
    const verify_plan *plan = s->plan;
    for (int source = 0; source <= SOURCE_MESHES; source++) {
        size_t before = s->task_count;
        const char *unfit = NULL;
        for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
            unfit = plan_has_shape(plan, kind) ? source_unfit(plan, kind, source) : unfit;
            s->tasks[s->task_count] = (task){kind, source};
            s->task_count += plan_has_source(plan, kind, source);
        }
        if ((plan->families >> source & 1) && s->task_count == before) {
            return FAIL(why, "the family %s cannot be run here: %s", source_name(source), unfit);
        }
    }
    return list_walks(s, why);
}

// Walks take their rays from these families in turn.
static family family_to_walk(const verify_plan *plan, uint64_t first) {
    static const family WALKED[] = {FAMILY_AIMED, FAMILY_GRAZING, FAMILY_INSIDE, FAMILY_EDGES,
                                    FAMILY_FAR,   FAMILY_SCALED,  FAMILY_OFFSET};
    return WALKED[first / BLOCK_RAYS % (COUNT_OF(WALKED) - (plan->scene ? 2 : 0))];
}

static fault examine_chunk(const verify_plan *plan, examiner *x, task t, uint64_t first) {
    fault trouble = FAULT_NONE;
    size_t used = 0;
    uint64_t rays = rays_for(plan, t.kind);
    for (uint64_t end = first + CHUNK_RAYS; first < end && first < rays && trouble == FAULT_NONE;
         first += BLOCK_RAYS) {
        size_t count = rays - first < BLOCK_RAYS ? rays - first : BLOCK_RAYS;
        if (t.source == SOURCE_MESHES) {
            trouble = examine_mesh(x, plan->seed, &plan->range, first, count);
            continue;
        }
        ray_source source = source_for(
            plan, t.kind, t.source == SOURCE_WALK ? family_to_walk(plan, first) : (family)t.source);
        draw_block(x, used, &source, first, count);
        if (t.source == SOURCE_WALK) {
            begin_walks(x, used);
        }
        used += t.source != SOURCE_WALK || x->from[used].specimen.has_inside;
    }
    if (used > 0) {
        examine_blocks(x, used, &trouble);
    }
    return trouble;
}

static void work(schedule *s, results *total) {
    const verify_plan *plan = s->plan;
    examiner *x = open_examiner(&plan->exam);
    uint64_t chunks = s->task_count * ((plan->rays + CHUNK_RAYS - 1) / CHUNK_RAYS);
    for (uint64_t number = s->next_chunk++; number < chunks; number = s->next_chunk++) {
        // Taking the tasks in turn keeps the pace even, and finds a fault in any of them early.
        // The raster method draws a view once for all of its rays, so it keeps to one task at a time.
        uint64_t rounds = chunks / s->task_count;
        bool in_turn = plan->exam.query.method != METHOD_RASTER;
        uint64_t which = in_turn ? number % s->task_count : number / rounds;
        uint64_t round = in_turn ? number / s->task_count : number % rounds;
        task t = s->tasks[which];
        if (!is_in_shard(plan, which + round) || s->incidents[t.kind] >= MOST_INCIDENTS) {
            continue;
        }
        if (plan->progress && omp_get_thread_num() == 0) {
            plan->progress((double)number / (double)chunks);
        }
        fault trouble = examine_chunk(plan, x, t, round * CHUNK_RAYS);
        bool enough = trouble == FAULT_HUNG ||
                      (plan->stops_at_fault && x->results->cells[t.kind][t.source].counts[FAULTY] > 0);
        if (enough || trouble != FAULT_NONE) {
            s->incidents[t.kind] += enough ? MOST_INCIDENTS : 1;
        }
    }
    close_examiner(x, total);
}

// If MPFR disagrees with the filter on a ray that will be shown, the ray's cell becomes undecided.
static void confirm_in(const exam *e, results *r, finding *f) {
    confirm(e, f);
    cell *c = &r->cells[f->shape.kind][f->source];
    if (is_finding(f) && f->verdict.undecided && c->counts[UNDECIDED] == 0) {
        c->counts[UNDECIDED] = 1;
        c->first_undecided = *f;
    }
}

static void confirm_findings(const exam *e, results *r) {
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            confirm_in(e, r, &r->cells[kind][source].worst);
        }
    }
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        confirm_in(e, r, &r->groups.slots[i].plainest);
    }
    release_oracle();
}

results *verify(const verify_plan *plan, problem *why) {
    schedule s = {.plan = plan};
    results *r = new_results(describe_run(plan));
    r->shard = plan->shard;
    r->shards = plan->shards;
    for (int kind = 0; kind < RG_KIND_COUNT && plan->exam.baseline; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const exception *recorded = &plan->exam.baseline->exceptions[kind][source];
            r->exceptions[kind][source] = (exception){recorded->summary, .lacks_rays = recorded->lacks_rays};
        }
    }
    bool replays = plan->corpus && !plan->answers && plan->shard <= 1;
    if (!check_shapes(plan, plan->exam.query.subject, why) ||
        (plan->exam.rival && !check_shapes(plan, plan->exam.rival, why)) || !list_tasks(&s, why) ||
        (replays && !examine_corpus(plan, r, why)) || (plan->input && !examine_input(plan, r, why))) {
        free_results(r);
        return NULL;
    }
#pragma omp parallel num_threads(plan->jobs)
    work(&s, r);
    if (plan->search_seconds > 0) {
        search(plan, r);
    }
    confirm_findings(&plan->exam, r);
    return r;
}
