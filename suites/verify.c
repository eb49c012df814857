#include "verify.h"

#include "formats/ray_files.h"
#include "formats/scene.h"
#include "subjects/runner.h"

#include <omp.h>
#include <stdlib.h>

enum { CHUNK_RAYS = RUNNER_BLOCKS * BLOCK_RAYS };
_Static_assert((int)BLOCK_RAYS == (int)RAYS_PER_SHAPE, "a block has one shape");

// What a thread works on at a time.
typedef struct chunk {
    size_t count;
    block *blocks;
    provenance from[RUNNER_BLOCKS];
    judged_block judged[RUNNER_BLOCKS];
} chunk;

// The work that the threads share.
typedef struct supply {
    const verify_plan *plan;
    ray_source sources[RG_KIND_COUNT * FAMILY_COUNT];
    size_t source_count;
    uint64_t chunks_per_source, next_chunk;
    table *input, *answers;
    uint64_t rays_read;
    read_status status;
    problem *why;
} supply;

verify_plan default_verify_plan(const subject *s) {
    return (verify_plan){.exam.query = {.subject = s, .march = rg_default_march_options()},
                         .rays = 100000,
                         .seed = 1,
                         .range = FULL_RANGE,
                         .jobs = omp_get_num_procs()};
}

static bool is_selected(unsigned selection, unsigned bit) {
    return selection == 0 || (selection >> bit & 1);
}

bool plan_has_shape(const verify_plan *plan, rg_kind kind) {
    const query *q = &plan->exam.query;
    return (!plan->scene || plan->scene->kind == kind) && is_selected(plan->shapes, kind) &&
           find_routine(q->subject, q->method, kind);
}

ray_source source_for(const verify_plan *plan, rg_kind kind, family f) {
    return (ray_source){plan->seed, f, kind, plan->scene, plan->range};
}

static const char *unfit_for(const verify_plan *plan, rg_kind kind, family f) {
    if (f == FAMILY_NONUNIT && !conventions_for(&plan->exam, kind)->any_direction) {
        return "the kernel takes only unit directions";
    }
    ray_source source = source_for(plan, kind, f);
    return family_unfit(&source);
}

// Something that was asked for by name and cannot be run must not pass in silence.
static bool check_shapes(const verify_plan *plan, problem *why) {
    const query *q = &plan->exam.query;
    bool any = false;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        bool in_scene = plan->scene && plan->scene->kind == kind;
        if ((plan->shapes >> kind & 1) && plan->scene && !in_scene) {
            return FAIL(why, "--shape %s: the scene is a %s", shape_name(kind),
                        shape_name(plan->scene->kind));
        }
        if ((in_scene || (plan->shapes >> kind & 1)) && !check_routine(q, kind, why)) {
            return false;
        }
        any |= plan_has_shape(plan, kind);
    }
    return any || FAIL(why, "the kernel %s has no %s method", q->subject->name, METHOD_NAMES[q->method]);
}

static bool list_sources(supply *s) {
    const verify_plan *plan = s->plan;
    for (family f = 0; f < FAMILY_COUNT; f++) {
        size_t before = s->source_count;
        const char *unfit = NULL;
        for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
            if (is_selected(plan->families, f) && plan_has_shape(plan, kind) &&
                !(unfit = unfit_for(plan, kind, f))) {
                s->sources[s->source_count++] = source_for(plan, kind, f);
            }
        }
        if ((plan->families >> f & 1) && s->source_count == before) {
            return FAIL(s->why, "the family %s cannot be run here: %s", FAMILIES[f].name, unfit);
        }
    }
    s->chunks_per_source = (plan->rays + CHUNK_RAYS - 1) / CHUNK_RAYS;
    return true;
}

static void draw_block(const verify_plan *plan, const ray_source *source, uint64_t first, block *b,
                       provenance *from) {
    from->source = (int)source->family;
    from->first_index = first;
    from->specimen = draw_specimen(source, first);
    b->shape = from->specimen.shape;
    b->count = plan->rays - first < BLOCK_RAYS ? plan->rays - first : BLOCK_RAYS;
    const conventions *declared = conventions_for(&plan->exam, source->kind);
    draw_rays(source, &from->specimen, first, b->count, b->rays, from->gaps);
    for (size_t i = 0; i < b->count && declared->no_tmin; i++) {
        adapt_ray(declared, &b->rays[i]);
    }
}

static void draw_chunk(supply *s, chunk *c) {
    const verify_plan *plan = s->plan;
    uint64_t number = 0;
#pragma omp atomic capture
    number = s->next_chunk++;
    uint64_t total = s->source_count * s->chunks_per_source;
    if (number >= total) {
        return;
    }
    if (plan->progress && omp_get_thread_num() == 0) {
        plan->progress((double)number / (double)total);
    }
    // Taking the sources in turn keeps the pace even, and finds a fault in any of them early.
    const ray_source *source = &s->sources[number % s->source_count];
    uint64_t first = number / s->source_count * CHUNK_RAYS;
    for (; c->count < RUNNER_BLOCKS && first < plan->rays; first += BLOCK_RAYS, c->count++) {
        draw_block(plan, source, first, &c->blocks[c->count], &c->from[c->count]);
    }
}

static read_status read_pair(supply *s, rg_ray *ray, answer *given) {
    const verify_plan *plan = s->plan;
    read_status status = read_ray(s->input, ray, s->why);
    if (status == READ_ROW && !s->answers) {
        adapt_ray(conventions_for(&plan->exam, plan->scene->kind), ray);
    }
    read_status answered =
        s->answers && status != READ_FAILED ? read_answer(s->answers, given, s->why) : status;
    if (answered != status && answered != READ_FAILED) {
        describe_problem(s->why, "%s has %s answers than %s has rays: one of them ends after %llu",
                         plan->answers, answered == READ_END ? "fewer" : "more", plan->input,
                         (unsigned long long)s->rays_read);
        return READ_FAILED;
    }
    s->rays_read += answered == READ_ROW;
    return answered;
}

static void read_chunk(supply *s, chunk *c) {
#pragma omp critical(reading)
    while (s->status == READ_ROW && c->count < RUNNER_BLOCKS) {
        block *b = &c->blocks[c->count];
        c->from[c->count] = (provenance){SOURCE_INPUT, s->rays_read, describe_shape(s->plan->scene), {0}};
        b->shape = *s->plan->scene;
        for (b->count = 0; b->count < BLOCK_RAYS && s->status == READ_ROW;
             b->count += s->status == READ_ROW) {
            s->status = read_pair(s, &b->rays[b->count], &c->judged[c->count].answers[b->count]);
        }
        c->count += b->count > 0;
    }
}

static void work(supply *s, results *total) {
    const exam *e = &s->plan->exam;
    results *own = new_results(NULL);
    runner *kernel = open_runner(&e->query);
    chunk *c = zeroed(1, sizeof *c);
    c->blocks = runner_blocks(kernel);
    do {
        c->count = 0;
        (s->input ? read_chunk : draw_chunk)(s, c);
        run_blocks(kernel, s->answers ? 0 : c->count);
        for (size_t i = 0; i < c->count; i++) {
            judged_block *judged = &c->judged[s->answers ? i : 0];
            (s->answers ? judge_answers : judge_block)(e, &c->blocks[i], judged);
            count_block(e, &c->blocks[i], &c->from[i], judged, own);
        }
    } while (c->count > 0);
#pragma omp critical(adding)
    add_results(total, own);
    free(c);
    close_runner(kernel);
    free_results(own);
    release_oracle();
}

static bool open_files(supply *s) {
    const verify_plan *plan = s->plan;
    s->input = open_rays(plan->input, s->why);
    s->answers = s->input && plan->answers ? open_answers(plan->answers, s->why) : NULL;
    return s->input && (s->answers || !plan->answers);
}

static json_t *describe_run(const verify_plan *plan) {
    const query *q = &plan->exam.query;
    const working_range *range = &plan->range;
    return json_pack("{so ss ss ss ss sI sI so? s{sf sf sf sf} s{sf sf sI sf}}", "kernel",
                     json_text(plan->answers ? plan->answers : q->subject->name), "method",
                     METHOD_NAMES[q->method], "bound",
                     plan->exam.bound == BOUND_FORMULA ? "formula" : "surface", "oracle",
                     plan->exam.mpfr_only ? "mpfr" : "filtered", "isa", rg_isa_name(rg_get_isa()), "seed",
                     (json_int_t)plan->seed, "rays", (json_int_t)(plan->input ? 0 : plan->rays), "scene",
                     plan->scene ? scene_to_json(plan->scene) : NULL, "range", "min_size", range->min_size,
                     "max_size", range->max_size, "max_distance", range->max_distance, "max_offset",
                     range->max_offset, "march", "tolerance", q->march.tolerance, "scale", q->march.scale,
                     "max_steps", (json_int_t)q->march.max_steps, "step", q->march.step);
}

static void confirm_findings(const exam *e, results *r) {
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            cell *c = &r->cells[kind][source];
            confirm(e, &c->worst);
            if (c->worst.verdict.undecided && c->counts[UNDECIDED] == 0) {
                c->counts[UNDECIDED] = 1;
                c->first_undecided = c->worst;
            }
        }
    }
    release_oracle();
}

results *verify(const verify_plan *plan, problem *why) {
    supply s = {.plan = plan, .why = why};
    results *r = new_results(describe_run(plan));
    bool done = check_shapes(plan, why) && (plan->input ? open_files(&s) : list_sources(&s));
    if (done) {
#pragma omp parallel num_threads(plan->jobs)
        work(&s, r);
        confirm_findings(&plan->exam, r);
        done = s.status != READ_FAILED &&
               (!plan->input || s.rays_read > 0 || FAIL(why, "%s: there are no rays in it", plan->input));
    }
    close_table(s.input);
    close_table(s.answers);
    if (!done) {
        free_results(r);
        return NULL;
    }
    return r;
}
