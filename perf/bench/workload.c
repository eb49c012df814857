#include "workload.h"

#include "base/memory.h"
#include "subjects/block.h"
#include "suites/rays/drawing.h"
#include "suites/rays/views.h"

#include <stdlib.h>

void free_workload(workload *w) {
    free(w->rays);
    free((void *)w->columns.ox);
    free(w->out.t);
    *w = (workload){0};
}

static bool same_key(const workload_key *a, const workload_key *b) {
    return a->shape.kind == b->shape.kind &&
           (rg_is_simple(a->shape.kind) || a->shape.as.composition == b->shape.as.composition) &&
           a->family == b->family && a->gap == b->gap && a->count == b->count &&
           a->taken.no_tmin == b->taken.no_tmin && a->taken.negative_miss == b->taken.negative_miss &&
           a->taken.any_direction == b->taken.any_direction;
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
    ray_source source = {seed, key->family, w->shape.kind, &w->shape, FULL_RANGE};
    shape_info s = describe_shape(&w->shape);
    if (key->gap > 0) {
        draw_passing_rays(&s, key->gap, key->count, w->rays);
    } else if (is_view(key->family)) {
        w->view = view_of(key->family, &s, seed, 0);
        for (uint32_t i = 0, across = w->view.width / 4; i < key->count; i++) {
            w->rays[i] = rg_view_ray(&w->view, i / 16 % across * 4 + i % 4, i / 16 / across * 4 + i / 4 % 4);
        }
    } else {
        draw_rays(&source, &s, 0, key->count, w->rays, nullptr);
    }
    for (size_t i = 0; i < key->count; i++) {
        adapt_ray(&key->taken, &w->rays[i]);
    }
    w->columns = columns_of(w->rays, key->count);
    w->out = new_hits(key->count);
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
