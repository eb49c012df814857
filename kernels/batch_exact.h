// The exact batch query of the shape whose trace() is in scope.
#ifndef RG_BATCH_EXACT_H
#define RG_BATCH_EXACT_H

#include "batch_arrays.h"

INLINE void answer_lanes(const rg_shape *shape, const rg_rays *rays, size_t at, size_t count, march_plan plan,
                         const rg_hits *hits) {
    ray_lanes ray = load_rays(rays, at, count);
    outcome answers = trace(shape, &ray, plan, wants_normal(hits) || hits->primitive || hits->exact);
    store_answers(hits, at, count, &answers);
}

// The arguments are copies: no store can then alias them, and they stay in registers.
INLINE void answer_whole_vectors(rg_shape shape, rg_rays rays, size_t begin, size_t end, march_plan plan,
                                 rg_hits hits) {
    for (size_t at = begin; at < end; at += LANES) {
        answer_lanes(&shape, &rays, at, LANES, plan, &hits);
    }
}

static void batch_exact(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end, march_plan plan,
                        const rg_hits *hits) {
    size_t rest = (end - begin) % LANES;
    bool details = wants_normal(hits) || hits->entering || hits->steps || hits->primitive || hits->exact;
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
