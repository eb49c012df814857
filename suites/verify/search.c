#include "search.h"

#include "base/hash.h"
#include "base/memory.h"
#include "formats/scene.h"
#include "tally.h"

#include <omp.h>
#include <stdlib.h>

// Several search points for each shape keep one high peak from hiding another. One that has found nothing
// better for PATIENCE blocks starts again from fresh random rays.
enum { SEARCH_POINTS = 8, PATIENCE = 60 };

typedef struct search_point {
    finding best;
    shape_info info;
    double step; // The relative size of the last change that helped.
    int idle;
} search_point;

typedef struct search_state {
    const verify_plan *plan;
    verify_worker *verify_worker;
    rng rng;
    uint64_t next_index;
    search_point points[RG_KIND_COUNT][SEARCH_POINTS];
    double steps[RUNNER_BLOCKS][BLOCK_RAYS];
} search_state;

// Half the changes are about as large as the last good one, and the rest of any size.
static double draw_step(const search_point *c, rng *d) {
    return one_in(d, 2) ? fmin(c->step * any_magnitude(d, 0.125, 4), 2) : any_magnitude(d, 0x1p-25, 2);
}

static float nudged(float x, rng *d) {
    int how = one_of(d, 8);
    uint32_t bits = bits_of(x) ^ (how == 0 ? 1U << one_of(d, 23) : (uint32_t)one_of(d, 8));
    memcpy(&x, &bits, sizeof x);
    return how == 1 ? 0 : x;
}

static rg_ray changed_ray(const search_point *c, rg_ray ray, double step, rng *d) {
    v3 o = v3_from(ray.origin);
    v3 direction = v3_from(ray.direction);
    double speed = v3_length(direction);
    // The point of interest is the hit, or else the closest approach to the centre.
    const rg_hit *hit = &c->best.given.hit;
    double t = hit->status == RG_HIT && isfinite(hit->t)
                   ? hit->t
                   : v3_dot(v3_sub(c->info.centre, o), direction) / (speed * speed);
    t = fmax(t, c->info.thinnest / speed / 16);
    v3 focus = v3_along(o, direction, t);
    v3 random = one_in(d, 4) ? v3_scaled(v3_axis(one_of(d, 3)), uniform(d, -1, 1)) : on_sphere(d);
    switch (one_of(d, 7)) {
    case 0: // Sideways.
        o = v3_along(o, random, step * c->info.size);
        break;
    case 1: // Turned about the origin.
        direction = v3_scaled(v3_unit(v3_along(direction, random, step * speed)), speed);
        break;
    case 2:
    case 3: // Turned about the point of interest.
        direction = v3_scaled(v3_unit(v3_along(direction, random, step * speed)), speed);
        o = v3_along(focus, direction, -t);
        break;
    case 4: // Nearer or farther.
        o = v3_along(o, direction, t * step * random.x);
        break;
    case 5:
        ray.tmin = (float)(ray.tmin * (1 + step * fmax(random.x, -0.4)));
        ray.tmax = (float)(ray.tmax * (1 + step * fmax(random.y, -0.4)));
        o = v3_along(o, random, step * t * speed);
        break;
    default: {
        float *numbers[] = {&ray.origin.x,    &ray.origin.y,    &ray.origin.z,
                            &ray.direction.x, &ray.direction.y, &ray.direction.z};
        float *chosen = numbers[one_of(d, 6)];
        *chosen = nudged(*chosen, d);
        return ray;
    }
    }
    return (rg_ray){v3_rounded(o), v3_rounded(direction), ray.tmin, ray.tmax};
}

// Changes one number of the shape, or scales or moves it together with the ray.
static shape_info changed_shape(const search_point *c, rg_ray *ray, rng *d) {
    const shape_info *old = &c->info;
    double step = draw_step(c, d);
    int how = one_of(d, 3);
    double factor = how == 1 ? 1 + step * uniform(d, -0.45, 1) : 1;
    v3 by = v3_scaled(on_sphere(d), how == 2 ? step * (old->size + v3_length(old->centre)) : 0);
    rg_shape shape = moved_shape(&old->shape, factor, by);
    *ray = moved_ray(ray, factor, by);
    if (how == 0 && !shape.problem) {
        float *number = &shape.as.numbers[one_of(d, shape_number_count(shape.kind))];
        *number = one_in(d, 4) ? nudged(*number, d) : (float)(*number + step * old->size * uniform(d, -1, 1));
        shape = rg_make_shape(shape.kind, &shape.as);
    }
    return shape.problem ? (shape_info){.shape = shape} : describe_sized_shape(&shape, old->size * factor);
}

static bool is_allowed(const search_state *e, const shape_info *s, rg_ray *ray) {
    if (s->shape.problem || !is_meaningful(ray)) {
        return false;
    }
    const conventions *declared = conventions_for(&e->plan->config, s->shape.kind);
    if ((declared->no_degenerate && s->is_degenerate && !e->plan->scene) ||
        (declared->forward_intervals && !(ray->tmin < ray->tmax))) {
        return false;
    }
    adapt_ray(declared, ray);
    ray_features at = features_of(s, ray, START_OUTSIDE);
    double speed = v3_length(v3_from(ray->direction));
    // A given scene has whatever size and place it has.
    working_range range = e->plan->scene || !rg_is_simple(s->shape.kind)
                              ? (working_range){0, INFINITY, e->plan->range.max_distance, INFINITY}
                              : e->plan->range;
    return is_within(&at, &range) &&
           at.distance <= fmax(FULL_RANGE.max_distance, 6 * s->size / s->thinnest) && speed >= 0x1p-40 &&
           speed <= 0x1p40;
}

static void propose(search_state *e, const search_point *c, size_t which) {
    block *b = &e->verify_worker->blocks[which];
    provenance *from = &e->verify_worker->from[which];
    *from = (provenance){SOURCE_SEARCH, e->next_index, c->info, .mesh = nullptr};
    rg_ray base = c->best.ray;
    if (!e->plan->scene && rg_is_simple(c->info.shape.kind) && one_in(&e->rng, 3)) {
        rg_ray moved = base;
        shape_info changed = changed_shape(c, &moved, &e->rng);
        if (is_allowed(e, &changed, &moved)) {
            from->info = changed;
            base = moved;
        }
    }
    begin_block(b, &from->info.shape, 0);
    for (size_t i = 0; i < BLOCK_RAYS; i++) {
        e->steps[which][b->count] = draw_step(c, &e->rng);
        b->rays[b->count] = i == 0 ? base : changed_ray(c, base, e->steps[which][b->count], &e->rng);
        b->count += i == 0 || is_allowed(e, &from->info, &b->rays[b->count]);
    }
}

static void propose_at_random(search_state *e, rg_kind kind, size_t which) {
    family f = FAMILY_AIMED;
    do {
        f = (family)one_of(&e->rng, FAMILY_COUNT);
    } while (!plan_has_source(e->plan, kind, (int)f));
    ray_source source = source_for(e->plan, kind, f);
    // These indices lie beyond those of any ordinary run.
    draw_block(e->verify_worker, which, &source, e->next_index + ((uint64_t)1 << 50), BLOCK_RAYS);
    e->verify_worker->from[which].source = SOURCE_SEARCH;
    memset(e->verify_worker->from[which].gaps, 0, sizeof e->verify_worker->from[which].gaps);
}

static void learn(search_state *e, search_point *c, size_t which, bool stepped) {
    const verify_worker *x = e->verify_worker;
    c->idle++;
    for (size_t i = 0; i < x->blocks[which].count; i++) {
        double error = x->judged[which].verdicts[i].error;
        if (!is_finding(&c->best) || error > c->best.verdict.error) {
            c->idle = !is_finding(&c->best) || error > 1.01 * c->best.verdict.error ? 0 : c->idle;
            c->best = finding_at(x, which, i);
            c->info = x->from[which].info;
            c->step = stepped ? e->steps[which][i] : 0.01;
        }
    }
}

// The best search point of a shape is never given up, unless nothing can beat it.
static void retire_idle(search_point *team) {
    int leader = 0;
    for (int i = 0; i < SEARCH_POINTS; i++) {
        leader = is_worse(&team[i].best, &team[leader].best) ? i : leader;
    }
    for (int i = 0; i < SEARCH_POINTS; i++) {
        if ((i != leader && team[i].idle > PATIENCE) || isinf(team[i].best.verdict.error)) {
            team[i] = (search_point){.step = 0.01};
        }
    }
}

// A quarter of each round is fresh random rays, for faults that no slope leads to. Returns false after an
// incident.
static bool climb(search_state *e, rg_kind kind) {
    search_point *team = e->points[kind];
    bool can_draw = false;
    for (family f = 0; f < FAMILY_COUNT; f++) {
        can_draw |= plan_has_source(e->plan, kind, (int)f);
    }
    bool stepped[RUNNER_BLOCKS];
    for (size_t which = 0; which < RUNNER_BLOCKS; which++, e->next_index += BLOCK_RAYS) {
        const search_point *c = &team[which % SEARCH_POINTS];
        stepped[which] = is_finding(&c->best) && (which >= SEARCH_POINTS || !can_draw);
        if (stepped[which]) {
            propose(e, c, which);
        } else if (can_draw) {
            propose_at_random(e, kind, which);
        } else {
            return false;
        }
    }
    fault trouble = FAULT_NONE;
    size_t answered = examine_blocks(e->verify_worker, RUNNER_BLOCKS, &trouble);
    for (size_t which = 0; which < answered; which++) {
        learn(e, &team[which % SEARCH_POINTS], which, stepped[which]);
    }
    if (can_draw) {
        retire_idle(team);
    }
    return trouble == FAULT_NONE;
}

static int worst_first(const void *a, const void *b) {
    return (int)is_worse(b, a) - (int)is_worse(a, b);
}

// Returns whether the shape can be searched.
static bool set_out(search_point *team, const results *r, rg_kind kind) {
    finding starts[SOURCE_COUNT] = {0};
    size_t count = 0;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        const cell *c = &r->cells[kind][source];
        if (c->faults[FAULT_HUNG] > 0) {
            return false;
        }
        if (is_finding(&c->worst) && is_meaningful(&c->worst.ray) && source != SOURCE_MESHES &&
            source != SOURCE_WALK && !is_incident(c->worst.verdict.fault)) {
            starts[count++] = c->worst;
        }
    }
    qsort(starts, count, sizeof *starts, worst_first);
    for (size_t i = 0; i < SEARCH_POINTS && count > 0; i++) {
        const finding *f = &starts[i % count];
        team[i] = (search_point){*f, describe_sized_shape(&f->shape, f->features.size), 0.01, 0};
    }
    return count > 0;
}

void search(const verify_plan *plan, results *r) {
    double started = omp_get_wtime();
#pragma omp parallel num_threads(plan->jobs)
    {
        uint64_t thread = (uint64_t)omp_get_thread_num() + 1024 * (uint64_t)plan->shard;
        search_state *e = zeroed(1, sizeof *e);
        e->plan = plan;
        e->verify_worker = open_worker(&plan->config);
        e->rng = make_rng(plan->seed, UINT64_MAX - 1, thread);
        e->next_index = thread << 36;
        unsigned open = 0;
        for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
            open |= (unsigned)set_out(e->points[kind], r, kind) << kind;
        }
        for (rg_kind kind = RG_NO_SHAPE + 1; open && omp_get_wtime() - started < plan->search_seconds;
             kind = (kind + 1) % RG_KIND_COUNT) {
            if ((open >> kind & 1) && !climb(e, kind)) {
                open ^= 1U << kind;
            }
            if (plan->progress && omp_get_thread_num() == 0) {
                plan->progress((omp_get_wtime() - started) / plan->search_seconds);
            }
        }
#pragma omp barrier
        close_worker(e->verify_worker, r);
        free(e);
    }
}
