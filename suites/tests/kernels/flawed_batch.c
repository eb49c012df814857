// A batch over the sphere of examples/sphere.c, which is its further source. It is right unless compiled with
// -DFLAW=NAME.
#include <math.h>
#include <raygauge/plugin.h>
#include <stdbool.h>
#include <stdlib.h>

enum flaw {
    NO_FLAW,
    DROPS_TAIL_OF_4,
    DROPS_TAIL_OF_8,
    DROPS_TAIL_OF_16,
    ANSWERS_ONLY_64,
    COUNTS_IN_8_BITS,
    COUNTS_IN_16_BITS,
    LOOPS_IN_8_BITS,
    READS_BY_16_BITS,
    WRITES_PAST_THE_END,
    READS_PAST_THE_END,
    WRITES_WHEN_EMPTY,
    NEEDS_ALIGNMENT,
    TAIL_IGNORES_T_MIN,
    COPIES_WHEN_COHERENT
};

#ifndef FLAW
#define FLAW NO_FLAW
#endif

static bool has(enum flaw flaw) {
    return FLAW == flaw;
}

static size_t count_answered(size_t count) {
    switch ((enum flaw)FLAW) {
    case DROPS_TAIL_OF_4:
        return count / 4 * 4;
    case DROPS_TAIL_OF_8:
        return count / 8 * 8;
    case DROPS_TAIL_OF_16:
        return count / 16 * 16;
    case ANSWERS_ONLY_64:
        return count < 64 ? count : 64;
    case COUNTS_IN_8_BITS:
        return (uint8_t)count;
    case COUNTS_IN_16_BITS:
        return (uint16_t)count;
    default:
        return count;
    }
}

void raygauge_sphere_hit_batch(const float centre[3], float radius, const raygauge_rays *rays, float *t) {
    size_t count = count_answered(rays->count);
    if (has(NEEDS_ALIGNMENT) && count >= 4 && (uintptr_t)rays->dz % 16 != 0) {
        abort();
    }
    for (volatile size_t i = 0; i < count; i = has(LOOPS_IN_8_BITS) ? (uint8_t)(i + 1) : i + 1) {
        size_t at = has(READS_BY_16_BITS) ? (uint16_t)i : i;
        const float origin[] = {rays->ox[at], rays->oy[at], rays->oz[at]};
        const float direction[] = {rays->dx[at], rays->dy[at], rays->dz[at]};
        float t_min = has(TAIL_IGNORES_T_MIN) && i >= count / 8 * 8 ? 0 : rays->t_min[at];
        bool copies = has(COPIES_WHEN_COHERENT) && rays->coherent && i % 16 != 0;
        t[i] = copies ? t[i - 1]
                      : raygauge_sphere_hit(centre, radius, origin, direction, t_min, rays->t_max[at]);
    }
    if ((has(WRITES_PAST_THE_END) && count % 8 != 0) || (has(WRITES_WHEN_EMPTY) && count == 0)) {
        t[count] = 0;
    }
    if (has(READS_PAST_THE_END) && count % 8 != 0) {
        (void)*(const volatile float *)&rays->ox[count];
    }
}
