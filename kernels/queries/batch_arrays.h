// Moving a batch's arrays in and out of lanes. `count` is LANES, or fewer at the end of a batch.
#ifndef RG_BATCH_ARRAYS_H
#define RG_BATCH_ARRAYS_H

#include "exact/crossing.h"
#include "store_answer.h"

// Spare lanes hold zeros, which make an invalid ray.
INLINE real load_some(const float *from, size_t count) {
    real x = {0};
    memcpy(&x, from, count * sizeof *from);
    return x;
}

INLINE ray_lanes load_rays(const rg_rays *rays, size_t at, size_t count) {
    return (ray_lanes){
        {load_some(rays->ox + at, count), load_some(rays->oy + at, count), load_some(rays->oz + at, count)},
        {load_some(rays->dx + at, count), load_some(rays->dy + at, count), load_some(rays->dz + at, count)},
        rays->tmin ? load_some(rays->tmin + at, count) : splat(0),
        rays->tmax ? load_some(rays->tmax + at, count) : splat(INFINITY)};
}

INLINE rg_ray ray_at(const rg_rays *rays, size_t at) {
    return (rg_ray){{rays->ox[at], rays->oy[at], rays->oz[at]},
                    {rays->dx[at], rays->dy[at], rays->dz[at]},
                    rays->tmin ? rays->tmin[at] : 0,
                    rays->tmax ? rays->tmax[at] : INFINITY};
}

INLINE void store_floats(float *array, size_t at, size_t count, real x) {
    if (array) {
        memcpy(array + at, &x, count * sizeof *array);
    }
}

INLINE void store_counts(uint32_t *array, size_t at, size_t count, real x) {
    if (array) {
        real_bits whole = whole_of(x);
        memcpy(array + at, &whole, count * sizeof *array);
    }
}

INLINE void store_bytes(uint8_t *array, size_t at, size_t count, real x) {
    typedef uint8_t bytes __attribute__((vector_size(LANES)));
    if (array) {
        bytes narrow = __builtin_convertvector(whole_of(x), bytes);
        memcpy(array + at, &narrow, count);
    }
}

INLINE void store_answers(const rg_hits *hits, size_t at, size_t count, const outcome *answers) {
    store_bytes(hits->status, at, count, answers->status);
    store_floats(hits->t, at, count, answers->t);
    store_floats(hits->nx, at, count, answers->normal.x);
    store_floats(hits->ny, at, count, answers->normal.y);
    store_floats(hits->nz, at, count, answers->normal.z);
    store_bytes(hits->entering, at, count, vselect(answers->entering, splat(1), splat(0)));
    store_bytes(hits->exact, at, count, vselect(answers->exact, splat(1), splat(0)));
    store_counts(hits->primitive, at, count, answers->primitive);
    store_counts(hits->steps, at, count, answers->steps);
    store_floats(hits->u, at, count, answers->u);
    store_floats(hits->v, at, count, answers->v);
    if (hits->face) {
        memcpy(hits->face + at, &answers->face, count * sizeof *hits->face);
    }
}

#endif
