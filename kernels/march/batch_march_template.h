// The batch march. A block's live rays stay packed together, so that rays which need few steps do not hold
// lanes while others need many.
#ifndef RG_BATCH_MARCH_TEMPLATE_H
#define RG_BATCH_MARCH_TEMPLATE_H

#include "constant_style.h"
#include "march_template.h"
#include "queries/batch_arrays.h"

enum {
    BLOCK = 64 * LANES,
    GROUP = 4,                    // Vectors stepped side by side, to hide the latency of the value.
    STEPS_PER_ROUND = 4,          // Between two packings.
    COMPOSED_STEPS_PER_ROUND = 3, // A step costs more than a packing.
    COURSE_FIELDS = sizeof(march_ray) / sizeof(real),
    PROGRESS_FIELDS = sizeof(march_state) / sizeof(real),
    SLACK = GROUP * LANES // Whole vectors are stored and loaded past the last ray.
};

typedef union marcher {
    struct {
        real ray; // Its index in the block.
        march_state march_state;
        march_ray march_ray;
    };
    real fields[1 + PROGRESS_FIELDS + COURSE_FIELDS];
} marcher;

enum { LIVE_FIELDS = sizeof(marcher) / sizeof(real), STOPPED_FIELDS = 1 + PROGRESS_FIELDS };

typedef struct block {
    float live[LIVE_FIELDS][BLOCK + SLACK];
    float stopped[STOPPED_FIELDS][BLOCK + SLACK];
    size_t live_count, stopped_count;
} block;

INLINE void append(float (*list)[BLOCK + SLACK], size_t *count, int fields, const marcher *m, mask chosen) {
    packing plan = plan_packing(chosen);
    size_t at = *count;
#pragma GCC unroll 16
    for (int field = 0; field < fields; field++) {
        store(&list[field][at], pack(m->fields[field], plan));
    }
    *count = at + (size_t)__builtin_popcount(lane_bits(chosen));
}

INLINE void sort_into(block *b, const marcher *m, mask present, march_plan plan) {
    mask marching = is_marching(&m->march_ray, &m->march_state, plan);
    append(b->live, &b->live_count, LIVE_FIELDS, m, present & marching);
    append(b->stopped, &b->stopped_count, STOPPED_FIELDS, m, present & opposite(marching));
}

INLINE void march_group(const rg_shape *shape, block *b, size_t at, size_t count, int vectors,
                        march_plan plan) {
    marcher group[GROUP];
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++) {
#pragma GCC unroll 16
        for (int field = 0; field < LIVE_FIELDS; field++) {
            group[v].fields[field] = load(&b->live[field][at + (size_t)v * LANES]);
        }
    }
    bool going = true;
    for (int i = 0; i < (IS_COMPOSITION ? COMPOSED_STEPS_PER_ROUND : STEPS_PER_ROUND) && going; i++) {
        going = false;
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) {
            marcher *m = &group[v];
            step(shape, &m->march_ray, &m->march_state, is_marching(&m->march_ray, &m->march_state, plan),
                 plan);
            going |= any(is_marching(&m->march_ray, &m->march_state, plan));
        }
    }
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++) {
        sort_into(b, &group[v], below(lane_numbers(at + (size_t)v * LANES), splat((float)count)), plan);
    }
}

// Survivors are packed in place: they are written no further on than they were read.
INLINE void march_until_all_stop(const rg_shape *shape, block *b, march_plan plan) {
    while (b->live_count > 0) {
        size_t count = b->live_count;
        for (int field = 0; field < LIVE_FIELDS; field++) {
            memset(&b->live[field][count], 0, SLACK * sizeof(float));
        }
        b->live_count = 0;
        size_t at = 0;
        for (; at + LANES < count; at += SLACK) {
            march_group(shape, b, at, count, GROUP, plan);
        }
        if (at < count) {
            march_group(shape, b, at, count, 1, plan);
        }
    }
}

INLINE void march_block(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t count,
                        const rg_hits *hits, march_plan plan) {
    block b;
    march_mapping mappings[BLOCK / LANES];
    march_ray march_rays[BLOCK / LANES];
    b.live_count = b.stopped_count = 0;
    size_t vectors = (count + LANES - 1) / LANES;
    for (size_t v = 0; v < vectors; v++) {
        size_t at = v * LANES;
        ray_lanes ray = count - at >= LANES ? load_rays(rays, begin + at, LANES)
                                            : load_rays(rays, begin + at, count - at);
        marcher m = {.ray = lane_numbers(at)};
        mappings[v] = begin_march(shape, ray, plan, &m.march_ray, &m.march_state);
        march_rays[v] = m.march_ray;
        sort_into(&b, &m, sign_set(splat(-1)), plan);
    }
    march_until_all_stop(shape, &b, plan);

    // The live list is empty now, and takes the results in the rays' order.
    for (size_t i = 0; i < b.stopped_count; i++) {
        int ray = (int)b.stopped[0][i];
        for (int field = 0; field < PROGRESS_FIELDS; field++) {
            b.live[field][ray] = b.stopped[1 + field][i];
        }
    }
    for (size_t v = 0; v < vectors; v++) {
        size_t at = v * LANES;
        march_state p = {load(&b.live[0][at]), load(&b.live[1][at]), load(&b.live[2][at]),
                         load(&b.live[3][at])};
        outcome answers = end_march(shape, &mappings[v], &march_rays[v], p, plan, wants_normal(hits));
        if (count - at >= LANES) {
            store_answers(hits, begin + at, LANES, &answers);
        } else {
            store_answers(hits, begin + at, count - at, &answers);
        }
    }
}

static void batch_march(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end, march_plan plan,
                        const rg_hits *hits) {
    for (size_t at = begin; at < end; at += BLOCK) {
        WITH_CONSTANT_STYLE(plan, march_block, shape, rays, at, end - at < BLOCK ? end - at : BLOCK, hits);
    }
}

#endif
