// A closed mesh's solid, in the oracle's numbers.
#ifndef ORACLE_MESH_SOLID_H
#define ORACLE_MESH_SOLID_H

#include "facets.h"
#include "shells.h"

#define is_in_mesh TYPED(is_in_mesh)
#define depth_past_facets TYPED(depth_past_facets)

static inline const shell_facet *role_in(const mesh_index *index, const facet *f) {
    return &index->solid->facets[f - index->facets];
}

static inline bool is_among(uint32_t sought, const uint32_t *bodies, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= bodies[i] == sought;
    }
    return found;
}

// For a point that is not on the surface, once these bodies are left out.
bool is_in_mesh(const mesh_index *index, const vec *point, const uint32_t *left_out, size_t count);

// For a mesh with a boundary: no more than the distance from it.
num depth_past_facets(const body *b, const vec *point, const facet **nearest);

#endif
