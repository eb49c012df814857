// Follows each ray of a block from hit to hit, with the kernel's own way of going on.
#include "block.h"

#include "plugins/plugin.h"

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
        ray->tmin = t;
        adapt_ray(&find_routine(s, q->method, scratch->shape.kind)->conventions, ray);
    }
    return ask(q, scratch, ray);
}

void walk_block(const query *q, block *b) {
    query richest = *q;
    richest.richest_only = true;
    block scratch = {b->shape, .count = 1};
    for (size_t i = 0; i < b->count; i++) {
        rg_ray ray = b->rays[i];
        walk *w = &b->walks[i];
        *w = (walk){0};
        answer given = ask(&richest, &scratch, &ray);
        for (; given.hit.status == RG_HIT &&
               w->hits < (b->shape.kind > RG_LAST_SIMPLE ? MOST_HITS_ON_A_SCENE : MOST_HITS);
             w->hits++) {
            int8_t facing = (int8_t)(given.has & HAS_ENTERING ? 1 - 2 * given.hit.entering : 0);
            w->repeats |= facing != 0 && facing == w->last_facing;
            w->first_facing = (int8_t)(w->hits == 0 ? facing : w->first_facing);
            w->last_facing = facing;
            given = go_on(&richest, &scratch, &ray, &given);
        }
        w->ending = (uint8_t)given.hit.status;
    }
}
