// The arrays of a batch.
#include "base/memory.h"
#include "subject.h"

#include <stdlib.h>
#include <string.h>

// Columns start on cache lines, and are staggered so that they do not all fall in the same cache sets.
static float *new_columns(size_t count, size_t columns, size_t *stride) {
    *stride = (count + 1023) / 1024 * 1024 + 80;
    return must_have(aligned_alloc(64, columns * *stride * sizeof(float)));
}

rg_hits new_hits(size_t count) {
    size_t n = 0;
    float *c = new_columns(count, 10, &n);
    memset(c, 0, 10 * n * sizeof *c);
    uint8_t *bytes = (uint8_t *)(c + 6 * n);
    return (rg_hits){bytes,
                     c,
                     c + n,
                     c + 2 * n,
                     c + 3 * n,
                     bytes + n,
                     (uint32_t *)(c + 4 * n),
                     (uint32_t *)(c + 5 * n),
                     bytes + 2 * n,
                     (uint32_t *)(c + 7 * n),
                     c + 8 * n,
                     c + 9 * n};
}

rg_rays columns_of(const rg_ray *rays, size_t count) {
    size_t n = 0;
    float *c = new_columns(count, 8, &n);
    bool has_tmin = false;
    bool has_tmax = false;
    for (size_t i = 0; i < count; i++) {
        float numbers[8];
        memcpy(numbers, &rays[i], sizeof numbers);
        for (size_t column = 0; column < 8; column++) {
            c[column * n + i] = numbers[column];
        }
        has_tmin |= rays[i].tmin != 0;
        has_tmax |= rays[i].tmax != INFINITY;
    }
    return (rg_rays){count,
                     c,
                     c + n,
                     c + 2 * n,
                     c + 3 * n,
                     c + 4 * n,
                     c + 5 * n,
                     has_tmin ? c + 6 * n : nullptr,
                     has_tmax ? c + 7 * n : nullptr,
                     1};
}
