// A kernel's answer to one ray. Kernels report more or less of a hit, and what they leave out is not judged.
#ifndef FORMATS_ANSWER_H
#define FORMATS_ANSWER_H

#include <math.h>
#include <raygauge/ray.h>

enum { HAS_NORMAL = 1, HAS_ENTERING = 2, HAS_STEPS = 4, HAS_PRIMITIVE = 8, HAS_ALL = 15 };

typedef struct answer {
    rg_hit hit;
    unsigned has;
} answer;

// What a bare t means.
static inline rg_status status_of_t(float t) {
    return (rg_status)((t < INFINITY) * RG_HIT + (isnan(t) != 0) * RG_INVALID);
}

#endif
