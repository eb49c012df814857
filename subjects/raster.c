// The library's raster method. A view is drawn whole, once, and its blocks are answered from that.
#include "base/memory.h"
#include "subject.h"

#ifdef RG_HAS_RASTER
#include <raygauge/raster.h>
#include <stdlib.h>
#include <string.h>

typedef struct drawn {
    rg_shape shape;
    rg_view view;
    rg_hits hits;
} drawn;

// By the grid with full hits, as scattered rays, and by the grid with only t.
static thread_local drawn kept[FORM_COUNT];

static bool is_same(const drawn *d, const call *c) {
    const rg_view *a = &d->view;
    const rg_view *b = c->view;
    return d->hits.t && d->shape.kind == c->shape->kind && d->shape.as.mesh == c->shape->as.mesh &&
           a->eye.x == b->eye.x && a->eye.y == b->eye.y && a->eye.z == b->eye.z &&
           a->is_sweep == b->is_sweep && a->height == b->height && a->up.x == b->up.x;
}

static void draw_scattered(const rg_shape *shape, const rg_view *view, const rg_hits *hits) {
    size_t count = (size_t)view->width * view->height;
    float *d = zeroed(3 * count, sizeof *d);
    for (size_t i = 0; i < count; i++) {
        rg_vec3 direction =
            rg_view_ray(view, (uint32_t)(i % view->width), (uint32_t)(i / view->width)).direction;
        d[i] = direction.x;
        d[count + i] = direction.y;
        d[2 * count + i] = direction.z;
    }
    require_memory(
        !rg_raster_rays(shape, view->eye, &(rg_rays){count, .dx = d, d + count, d + 2 * count}, hits));
    free(d);
}

static const drawn *drawn_for(const call *c, form f) {
    drawn *d = &kept[f];
    if (!is_same(d, c)) {
        free(d->hits.t);
        *d = (drawn){*c->shape, *c->view, new_hits((size_t)c->view->width * c->view->height)};
        if (f == SINGLE_HIT) {
            draw_scattered(c->shape, c->view, &d->hits);
        } else {
            require_memory(!rg_raster_view(c->shape, c->view, nullptr, 1,
                                           f == BATCH_T ? &(rg_hits){.t = d->hits.t} : &d->hits));
        }
    }
    return d;
}

// Rays that are no view's are drawn in runs that share an origin.
static void draw_runs(const call *c, bool only_t) {
    const rg_rays *all = &c->columns;
    for (size_t at = 0, end = 0; at < all->count; at = end) {
        rg_vec3 o = c->rays[at].origin;
        for (end = at + 1;
             end < all->count && all->ox[end] == o.x && all->oy[end] == o.y && all->oz[end] == o.z; end++) {
        }
        rg_rays run = {end - at,
                       .dx = all->dx + at,
                       all->dy + at,
                       all->dz + at,
                       all->tmin ? all->tmin + at : nullptr,
                       all->tmax ? all->tmax + at : nullptr,
                       all->threads};
        const rg_hits *h = &c->out;
        rg_hits out = only_t ? (rg_hits){.t = h->t + at} : hits_from(h, at);
        for (size_t i = rg_raster_rays(c->shape, o, &run, &out) ? 0 : run.count; i < run.count; i++) {
            store_hit(h, at + i, rg_first_hit(c->shape, &c->rays[at + i]));
        }
    }
}

static void answer_in_form(const call *c, form f) {
    if (!c->view) {
        draw_runs(c, f == BATCH_T);
    } else if (f != SINGLE_HIT && c->columns.count == (size_t)c->view->width * c->view->height) {
        rg_hits out = f == BATCH_T ? (rg_hits){.t = c->out.t} : c->out;
        require_memory(!rg_raster_view(c->shape, c->view, nullptr, c->columns.threads, &out));
    } else {
        const drawn *d = drawn_for(c, f);
        for (size_t i = 0; i < c->columns.count; i++) {
            store_hit(&c->out, i, hit_at_index(&d->hits, c->first_pixel + i));
        }
    }
}

static void grid_hit(const call *c) {
    answer_in_form(c, BATCH_HIT);
}
static void scattered_hit(const call *c) {
    answer_in_form(c, SINGLE_HIT);
}
static void grid_t(const call *c) {
    answer_in_form(c, BATCH_T);
}

void define_raster(subject *s) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        s->rastered[kind] = (routine){{grid_hit, scattered_hit, [BATCH_T] = grid_t},
                                      all_parts_of_hit(kind),
                                      {.any_direction = true},
                                      .open_interval = true};
    }
}

void release_raster(void) {
    for (form f = 0; f < FORM_COUNT; f++) {
        free(kept[f].hits.t);
    }
    memset(kept, 0, sizeof kept);
}
#else
void define_raster(subject *s) {
    (void)s;
}

void release_raster(void) {}
#endif
