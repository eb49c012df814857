// The exact batch query of the shape whose cross() is in scope.
#ifndef RG_BATCH_EXACT_H
#define RG_BATCH_EXACT_H

#include "batch_arrays.h"

INLINE void answer_lanes(const rg_shape *shape, const rg_rays *rays, size_t at, size_t count,
                         const rg_hits *hits) {
    ray_lanes ray = load_rays(rays, at, count);
    mask supported = is_supported(ray);
    crossing found = cross(shape, ray);
    mask hit = found.hit & supported;
    outcome answers = {.status =
                           choose(hit, splat(RG_HIT), choose(supported, splat(RG_MISS), splat(RG_INVALID))),
                       .t = choose(hit, found.t, choose(supported, splat(INFINITY), splat(NAN))),
                       .entering = hit & found.entering,
                       .normal = choose3(hit, found.normal, splat3((rg_vec3){0}))};
    store_answers(hits, at, count, &answers);
}

// The arguments are copies: no store can then alias them, and they stay in registers.
INLINE void answer_whole_vectors(rg_shape shape, rg_rays rays, size_t begin, size_t end, rg_hits hits) {
    for (size_t at = begin; at < end; at += LANES) {
        answer_lanes(&shape, &rays, at, LANES, &hits);
    }
}

static void batch_exact(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end,
                        march_plan unused, const rg_hits *hits) {
    (void)unused;
    size_t rest = (end - begin) % LANES;
    bool details = wants_normal(hits) || hits->entering || hits->steps;
    // The t-only and any-hit forms get loops of their own, from which the compiler drops the rest of the hit.
    if (!details && hits->t && !hits->status) {
        answer_whole_vectors(*shape, *rays, begin, end - rest, (rg_hits){.t = hits->t});
    } else if (!details && !hits->t) {
        answer_whole_vectors(*shape, *rays, begin, end - rest, (rg_hits){.status = hits->status});
    } else {
        answer_whole_vectors(*shape, *rays, begin, end - rest, *hits);
    }
    if (rest > 0) {
        answer_lanes(shape, rays, end - rest, rest, hits);
    }
}

#endif
