// Follows each ray of a block from hit to hit, with the kernel's own way of going on.
#include "block.h"

#include "plugins/plugin.h"

#include <math.h>
#include <string.h>

// More than any of the shapes has along one line, with room for a kernel that hits a wall twice.
enum { MOST_HITS = 16, MOST_HITS_ON_A_SCENE = 250 };

static answer ask(const query *q, block *scratch, const rg_ray *ray) {
    scratch->rays[0] = *ray;
    run_block(q, scratch);
    answer given;
    read_block_answers(q, scratch, richest_form(q, scratch->shape.kind), &given);
    return given;
}

static answer go_on(const query *q, block *scratch, rg_ray *ray, const answer *previous) {
    const subject *s = q->subject;
    float t = previous->hit.t;
    if (s->next_hit) {
        return (answer){s->next_hit(&scratch->shape, ray, &previous->hit), previous->has};
    }
    if (s->plugin && s->plugin->restart) {
        float numbers[8];
        memcpy(numbers, ray, sizeof numbers);
        s->plugin->restart(numbers, numbers + 3, t, numbers + 6);
        memcpy(ray, numbers, sizeof numbers);
    } else {
        // A kernel may take a hit at t_min itself, and the face across an edge may round the same hit up.
        const conventions *declared = &find_routine(s, q->method, scratch->shape.kind)->conventions;
        ray->tmin = declared->no_tmin ? t : nextafterf(nextafterf(t, INFINITY), INFINITY);
        adapt_ray(declared, ray);
    }
    return ask(q, scratch, ray);
}

// The t along the first ray of a hit on a later one, whose origin may have moved.
static float t_along(const rg_ray *first, const rg_ray *later, float t) {
    rg_vec3 d = first->direction;
    double moved = ((double)later->origin.x - first->origin.x) * d.x +
                   ((double)later->origin.y - first->origin.y) * d.y +
                   ((double)later->origin.z - first->origin.z) * d.z;
    return (float)(t + moved / ((double)d.x * d.x + (double)d.y * d.y + (double)d.z * d.z));
}

void add_to_walk(walk *w, float t, int8_t facing) {
    w->repeats |= facing != 0 && facing == w->last_facing;
    w->last_facing = facing;
    if (w->hits < RECORDED_HITS) {
        w->t[w->hits] = t;
        w->facings[w->hits] = facing;
    }
    w->hits++;
}

void walk_block(const query *q, block *b) {
    query richest = *q;
    richest.richest_only = true;
    block scratch;
    begin_block(&scratch, &b->shape, 1);
    int most_hits = rg_is_simple(b->shape.kind) ? MOST_HITS : MOST_HITS_ON_A_SCENE;
    for (size_t i = 0; i < b->count; i++) {
        rg_ray ray = b->rays[i];
        walk *w = &b->walks[i];
        *w = (walk){0};
        answer given = ask(&richest, &scratch, &ray);
        while (given.hit.status == RG_HIT && w->hits < most_hits) {
            add_to_walk(w, t_along(&b->rays[i], &ray, given.hit.t),
                        (int8_t)(given.has & HAS_ENTERING ? 1 - 2 * given.hit.entering : 0));
            given = go_on(&richest, &scratch, &ray, &given);
        }
        w->ending = (uint8_t)given.hit.status;
    }
}
