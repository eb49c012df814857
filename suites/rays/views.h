// The families whose rays are the pixels of a view.
#ifndef SUITES_RAYS_VIEWS_H
#define SUITES_RAYS_VIEWS_H

#include "families.h"

#include <raygauge/view.h>

static inline bool is_view(family f) {
    return f >= FAMILY_CAMERA && f <= FAMILY_LIDAR;
}

static inline bool is_coherent(family f) {
    return is_view(f) || f == FAMILY_COHERENT;
}

// The most rays in one of these views.
enum { VIEW_RAYS = 1 << 20 };

// Of a seed's views, the first looks from a fixed side, with y upward; the others are drawn at random.
rg_view view_of(family f, const shape_info *s, uint64_t seed, uint64_t number);

// The view that holds a ray, and its pixel there. Runs of 64 are taken from all over it, so that a few cover
// it evenly.
rg_view view_holding(const ray_source *source, const shape_info *s, uint64_t index, size_t *pixel);

#endif
