// A mesh as its queries see it.
#ifndef RG_MESH_DATA_H
#define RG_MESH_DATA_H

#include "bvh/bvh.h"

#include <raygauge/mesh.h>
#include <stdatomic.h>

// In a slot's entry of `triangles`: an earlier triangle is the same, so this one does not count toward the
// inside.
#define REPEATED 0x80000000U

// The tree and the coordinates are in the mesh's unit, a power of two near its size. Triangles lie in slots,
// in the order of the leaves.
typedef struct mesh_data {
    rg_mesh shown;
    rg_bvh tree;
    float *coordinates;  // A leaf of n triangles has nine rows of n: a.x, a.y, a.z, b.x and so on.
    uint32_t *triangles; // For each slot.
    rg_prepared prepared;
    rg_vec3 centre;
    float reach; // From the centre to any vertex, summed over the axes.
    atomic_uint holders;
} mesh_data;

static inline const mesh_data *data_of(const rg_mesh *mesh) {
    return (const mesh_data *)mesh;
}

static inline rg_vec3 corner_of_triangle(const rg_mesh_arrays *arrays, size_t triangle, size_t corner) {
    return arrays->vertices[arrays->corners[3 * triangle + corner]];
}

// A shape that borrows the mesh.
rg_shape rg_shape_of_mesh(const rg_mesh *mesh);

void rg_hold_mesh(const rg_mesh *mesh);
void rg_release_mesh(const rg_mesh *mesh);

// Fills in the hit's normal and primitive.
void rg_describe_triangle(const rg_mesh_arrays *arrays, uint32_t triangle, rg_hit *hit);

#endif
