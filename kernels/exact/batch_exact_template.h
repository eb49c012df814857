// The exact batch query of the shape whose trace() is in scope.
#ifndef RG_BATCH_EXACT_TEMPLATE_H
#define RG_BATCH_EXACT_TEMPLATE_H

#include "queries/batch_arrays.h"

INLINE void answer_lanes(const rg_shape *shape, const rg_rays *rays, size_t at, size_t count, march_plan plan,
                         const rg_hits *hits) {
    ray_lanes ray = load_rays(rays, at, count);
    outcome answers = trace(shape, &ray, plan, wants_description(hits));
    store_answers(hits, at, count, &answers);
}

#if IS_STAGED
// A long chain of dependent operations fills the processor's scheduler before the next vector's can begin.
// Taken stage by stage, several vectors overlap. Returns where it stopped.
INLINE size_t answer_in_stages(const rg_shape *shape, const rg_rays *rays, size_t at, size_t end,
                               const rg_hits *hits) {
    enum { VECTORS = 8, GROUP = VECTORS * LANES };
    for (; end - at >= GROUP; at += GROUP) {
        staged group[VECTORS];
#pragma GCC unroll 4
        for (int stage = 0; stage < EARLY_STAGES; stage++) {
            for (size_t i = 0; i < VECTORS; i++) {
                early_stage(shape, load_rays(rays, at + i * LANES, LANES), stage, &group[i]);
            }
        }
        for (size_t i = 0; i < VECTORS; i++) {
            ray_lanes ray = load_rays(rays, at + i * LANES, LANES);
            outcome answers = outcome_of(last_stage(shape, ray, &group[i]), is_supported(ray));
            store_answers(hits, at + i * LANES, LANES, &answers);
        }
    }
    return at;
}
#endif

// The arguments are copies: no store can then alias them, and they stay in registers.
INLINE void answer_whole_vectors(rg_shape shape, rg_rays rays, size_t begin, size_t end, march_plan plan,
                                 rg_hits hits) {
#if IS_STAGED
    begin = answer_in_stages(&shape, &rays, begin, end, &hits);
#endif
    for (size_t at = begin; at < end; at += LANES) {
        answer_lanes(&shape, &rays, at, LANES, plan, &hits);
    }
}

static void batch_exact(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end, march_plan plan,
                        const rg_hits *hits) {
    size_t rest = (end - begin) % LANES;
    bool details = wants_description(hits) || hits->entering || hits->steps;
    // The t-only and any-hit forms get loops of their own, from which the compiler drops the rest of the hit.
    if (!details && hits->t && !hits->status) {
        answer_whole_vectors(*shape, *rays, begin, end - rest, plan, (rg_hits){.t = hits->t});
    } else if (!details && !hits->t) {
        answer_whole_vectors(*shape, *rays, begin, end - rest, plan, (rg_hits){.status = hits->status});
    } else {
        answer_whole_vectors(*shape, *rays, begin, end - rest, plan, *hits);
    }
    if (rest > 0) {
        answer_lanes(shape, rays, end - rest, rest, plan, hits);
    }
}

#endif
