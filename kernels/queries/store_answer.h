// One answer into the arrays of a batch.
#ifndef RG_STORE_ANSWER_H
#define RG_STORE_ANSWER_H

#include <raygauge/ray.h>

static inline bool wants_normal(const rg_hits *hits) {
    return hits->nx || hits->ny || hits->nz;
}

// Whether it asks what was hit, and not only where and from which side.
static inline bool wants_description(const rg_hits *hits) {
    return wants_normal(hits) || hits->primitive || hits->exact || hits->face || hits->u || hits->v;
}

#define STORE_IF_WANTED(array, value) ((array) ? (void)((array)[at] = (value)) : (void)0)

static inline void store_one_answer(const rg_hits *hits, size_t at, const rg_hit *hit) {
    STORE_IF_WANTED(hits->status, (uint8_t)hit->status);
    STORE_IF_WANTED(hits->t, hit->t);
    STORE_IF_WANTED(hits->nx, hit->normal.x);
    STORE_IF_WANTED(hits->ny, hit->normal.y);
    STORE_IF_WANTED(hits->nz, hit->normal.z);
    STORE_IF_WANTED(hits->entering, hit->entering);
    STORE_IF_WANTED(hits->exact, hit->exact);
    STORE_IF_WANTED(hits->primitive, hit->primitive);
    STORE_IF_WANTED(hits->steps, hit->steps);
    STORE_IF_WANTED(hits->face, hit->face);
    STORE_IF_WANTED(hits->u, hit->u);
    STORE_IF_WANTED(hits->v, hit->v);
}

#endif
