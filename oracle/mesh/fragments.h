// The facets of a closed mesh, divided where other patches pass through them.
#ifndef ORACLE_MESH_FRAGMENTS_H
#define ORACLE_MESH_FRAGMENTS_H

#include "shells.h"

#include "base/vector.h"

// A point on a facet, and a triangle about it that no other patch passes through.
typedef struct fragment {
    rg_vec3 corners[3];
    uint32_t facet;
    bool is_inner;
    v3 point, step; // The step leads along the normal, past every facet that coincides with this one.
} fragment;

// The fragments of every first copy that has an area. The caller frees them.
fragment *cut_fragments(const mesh_index *index, mesh_solid *solid, size_t *count);

static inline double mesh_diagonal(const mesh_index *index) {
    return v3_length(v3_sub(v3_from(index->upper), v3_from(index->lower)));
}

// Its length is twice the area.
static inline v3 area_normal(const facet *f) {
    v3 first = v3_from(f->corners[0]);
    return v3_cross(v3_sub(v3_from(f->corners[1]), first), v3_sub(v3_from(f->corners[2]), first));
}

// Four times as far as rounding to binary32 can have moved a corner along the direction, times its length.
static inline double rounding_along(const facet *f, v3 direction) {
    double most = 0;
    for (int i = 0; i < 3; i++) {
        rg_vec3 c = f->corners[i];
        most = fmax(most, fabs(c.x * direction.x) + fabs(c.y * direction.y) + fabs(c.z * direction.z));
    }
    return 0x1p-22 * most;
}

// The same along whichever axis gives most.
static inline double rounding_of(const facet *f) {
    return fmax(rounding_along(f, (v3){1, 0, 0}),
                fmax(rounding_along(f, (v3){0, 1, 0}), rounding_along(f, (v3){0, 0, 1})));
}

#endif
