#include "workload.h"

#include "subjects/block.h"

#include <stdlib.h>

enum { RAY_COLUMNS = 8, ANSWER_COLUMNS = 9 };

void free_workload(workload *w) {
    free(w->rays);
    free(w->storage);
    *w = (workload){0};
}

static bool same_key(const workload_key *a, const workload_key *b) {
    return a->shape.kind == b->shape.kind &&
           (a->shape.kind <= RG_LAST_SIMPLE || a->shape.as.composition == b->shape.as.composition) &&
           a->family == b->family && a->gap == b->gap && a->count == b->count && a->no_tmin == b->no_tmin;
}

// A batch has one shape, so the families that vary the scene are timed on one large or distant copy of it.
static rg_shape shape_for(const workload_key *key) {
    double factor = key->family == FAMILY_SCALED ? 0x1p39 : 1;
    double offset = key->family == FAMILY_OFFSET ? 1e4 : 0;
    return moved_shape(&key->shape, factor, (v3){offset, offset, offset});
}

void load_workload(workload *w, const workload_key *key, uint64_t seed) {
    if (w->rays && same_key(&w->key, key)) {
        return;
    }
    free_workload(w);
    w->key = *key;
    w->shape = shape_for(key);
    w->rays = zeroed(key->count, sizeof *w->rays);
    // Columns start on cache lines, and are staggered so that they do not all fall in the same cache sets.
    size_t stride = (key->count + 1023) / 1024 * 1024 + 80;
    size_t bytes = (RAY_COLUMNS + ANSWER_COLUMNS) * stride * sizeof(float);
    float *column[RAY_COLUMNS + ANSWER_COLUMNS];
    w->storage = must_have(aligned_alloc(64, bytes));
    for (size_t i = 0; i < COUNT_OF(column); i++) {
        column[i] = w->storage + i * stride;
    }
    ray_source source = {seed, key->family, w->shape.kind, &w->shape, FULL_RANGE};
    specimen s = describe_shape(&w->shape);
    if (key->gap > 0) {
        draw_passing_rays(&s, key->gap, key->count, w->rays);
    } else {
        draw_rays(&source, &s, 0, key->count, w->rays, NULL);
    }
    bool has_tmin = false;
    bool has_tmax = false;
    for (size_t i = 0; i < key->count; i++) {
        rg_ray *ray = &w->rays[i];
        adapt_ray(&(conventions){.any_direction = true, .no_tmin = key->no_tmin}, ray);
        float numbers[RAY_COLUMNS];
        memcpy(numbers, ray, sizeof numbers);
        for (size_t c = 0; c < RAY_COLUMNS; c++) {
            column[c][i] = numbers[c];
        }
        has_tmin |= ray->tmin != 0;
        has_tmax |= ray->tmax != INFINITY;
    }
    w->columns = (rg_rays){key->count,
                           column[0],
                           column[1],
                           column[2],
                           column[3],
                           column[4],
                           column[5],
                           has_tmin ? column[6] : NULL,
                           has_tmax ? column[7] : NULL,
                           1};
    w->out = (rg_hits){(uint8_t *)column[13],
                       column[8],
                       column[9],
                       column[10],
                       column[11],
                       (uint8_t *)column[14],
                       (uint32_t *)column[12],
                       (uint32_t *)column[15],
                       (uint8_t *)column[16]};
    memset(w->out.t, 0, key->count * sizeof(float));
}

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

WIDEST_VECTORS static void add_columns(rg_rays r, float *t) {
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < r.count; i++) {
        t[i] = (r.ox[i] + r.oy[i]) + (r.oz[i] + r.dx[i]) + (r.dy[i] + r.dz[i]);
    }
}

void read_loop(const call *c) {
    add_columns(c->columns, c->out.t);
}
