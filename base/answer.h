// A kernel's answer to one ray. Kernels report more or less of a hit, and what they leave out is not judged.
#ifndef BASE_ANSWER_H
#define BASE_ANSWER_H

#include <float.h>
#include <math.h>
#include <raygauge/shape.h>

enum {
    HAS_NORMAL = 1,
    HAS_ENTERING = 2,
    HAS_STEPS = 4,
    HAS_PRIMITIVE = 8,
    HAS_BARYCENTRICS = 16,
    HAS_FACE = 32,
    HAS_RG_HIT = HAS_NORMAL | HAS_ENTERING | HAS_STEPS | HAS_PRIMITIVE,
    HAS_PLACE_ON_FACE = HAS_FACE | HAS_BARYCENTRICS
};

typedef struct answer {
    rg_hit hit;
    unsigned has;
    bool marches_parts; // The kernel says that it marched the parts of a composition that have no exact
                        // method.
} answer;

// What the library's and the oracle's exact answers on a kind of shape have.
static inline unsigned all_parts_of_hit(rg_kind kind) {
    return HAS_RG_HIT | (kind == RG_TRIANGLE || !rg_is_simple(kind) ? HAS_PLACE_ON_FACE : 0U);
}

// What a bare t means: FLT_MAX and INFINITY are misses.
static inline rg_status status_of_t(float t) {
    return (rg_status)((t < FLT_MAX) * RG_HIT + (isnan(t) != 0) * RG_INVALID);
}

#endif
