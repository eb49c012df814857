// The library, through its public calls.
#include "base/memory.h"
#include "subject.h"

#include <stdlib.h>

EACH_T(exact_single_t, rg_first_t(shape, ray))
EACH_T(march_single_t, rg_march_t(shape, ray, march))

static void exact_single_hit(const call *c) {
    for (size_t i = 0; i < c->columns.count; i++) {
        store_hit(&c->out, i, rg_first_hit(c->shape, &c->rays[i]));
    }
}

static void march_single_hit(const call *c) {
    for (size_t i = 0; i < c->columns.count; i++) {
        store_hit(&c->out, i, rg_march(c->shape, &c->rays[i], c->march));
    }
}

static void exact_batch_t(const call *c) {
    rg_first_t_batch(c->shape, &c->columns, c->out.t);
}

static void march_batch_t(const call *c) {
    rg_march_batch(c->shape, &c->columns, c->march, &(rg_hits){.t = c->out.t});
}

static void exact_batch_hit(const call *c) {
    rg_first_hit_batch(c->shape, &c->columns, &c->out);
}

static void march_batch_hit(const call *c) {
    rg_march_batch(c->shape, &c->columns, c->march, &c->out);
}

static void single_any(const call *c) {
    for (size_t i = 0; i < c->columns.count; i++) {
        c->out.status[i] = (uint8_t)rg_any_hit(c->shape, &c->rays[i]);
    }
}

static void batch_any(const call *c) {
    rg_any_hit_batch(c->shape, &c->columns, c->out.status);
}

static void *build_mesh(const subject *s, const rg_mesh_arrays *arrays, int threads) {
    (void)s;
    rg_shape *built = zeroed(1, sizeof *built);
    *built = rg_make_mesh(arrays, threads);
    return built;
}

static void free_mesh(const subject *s, void *built) {
    (void)s;
    rg_free_shape(built);
    free(built);
}

void define_builtin(subject *s) {
    define_raster(s);
    s->build_mesh = build_mesh;
    s->free_mesh = free_mesh;
    s->next_hit = rg_next_hit;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind] =
            (routine){{exact_batch_hit, exact_single_hit, [BATCH_T] = exact_batch_t, exact_single_t},
                      all_parts_of_hit(kind),
                      {.any_direction = true},
                      .open_interval = true};
        if (rg_can_march(kind)) {
            s->marched[kind] =
                (routine){{march_batch_hit, march_single_hit, [BATCH_T] = march_batch_t, march_single_t},
                          HAS_RG_HIT,
                          {.any_direction = true}};
        }
    }
    // Only on a mesh does any-hit go its own way.
    s->exact[RG_MESH].forms[BATCH_ANY] = batch_any;
    s->exact[RG_MESH].forms[SINGLE_ANY] = single_any;
    // Its exact queries take the options of a march too, for the parts that need one.
    s->exact[RG_COMPOSITION] = s->marched[RG_COMPOSITION];
    s->exact[RG_COMPOSITION].open_interval = true;
    s->exact[RG_COMPOSITION].has = all_parts_of_hit(RG_COMPOSITION);
    s->transformed_kinds = ~(1U << RG_NO_SHAPE | 1U << RG_COMPOSITION);
}
