// A mesh as its queries see it.
#ifndef RG_MESH_DATA_H
#define RG_MESH_DATA_H

#include "bvh/bvh.h"

#include <raygauge/mesh.h>
#include <stdatomic.h>

// Winding numbers are taken modulo this: see cycles.c.
#define CYCLE_PRIME 2147483647U

// What a triangle is to a closed mesh. A point is inside if the weights of the bodies that wind about it have
// a positive sum.
typedef struct triangle_role {
    int32_t coefficient; // In its body's cycle.
    uint32_t body;
    // Where it bounds the solid: 1 if it is wound outward, -1 if inward, and 0 if that varies or it bounds
    // nothing.
    int8_t outward;
    bool is_partly_inner; // Some of it is no surface: it has solid on both sides, or cavity.
    bool is_partition; // Its whole patch is inner, in a body with open edges: a wall that is given only once.
} triangle_role;

// The tree and the coordinates are in the mesh's unit, a power of two near its size. Triangles lie in slots,
// in the order of the leaves.
typedef struct mesh_data {
    rg_mesh shown;
    rg_bvh tree;
    float *coordinates;  // A leaf of n triangles has nine rows of n: a.x, a.y, a.z, b.x and so on.
    uint32_t *triangles; // For each slot.
    rg_prepared prepared;
    tree_frame frame;
    atomic_uint holders;
    // Each of these is null unless the mesh has an inside, and needs it:
    triangle_role *roles;    // For each triangle, unless all are of one shell and wound outward.
    int32_t *weights;        // For each body.
    const rg_mesh *boundary; // The faces without their inner parts, rounded. Only for distances.
} mesh_data;

static inline float least(float a, float b) {
    return a < b ? a : b;
}
static inline float most(float a, float b) {
    return a > b ? a : b;
}

static inline const mesh_data *data_of(const rg_mesh *mesh) {
    return (const mesh_data *)mesh;
}

static inline rg_vec3 corner_of_triangle(const rg_mesh_arrays *arrays, size_t triangle, size_t corner) {
    return arrays->vertices[arrays->corners[3 * triangle + corner]];
}

static inline rg_box box_of_triangle(const rg_mesh_arrays *arrays, size_t triangle) {
    rg_vec3 a = corner_of_triangle(arrays, triangle, 0);
    rg_vec3 b = corner_of_triangle(arrays, triangle, 1);
    rg_vec3 c = corner_of_triangle(arrays, triangle, 2);
    return (rg_box){{least(a.x, least(b.x, c.x)), least(a.y, least(b.y, c.y)), least(a.z, least(b.z, c.z))},
                    {most(a.x, most(b.x, c.x)), most(a.y, most(b.y, c.y)), most(a.z, most(b.z, c.z))}};
}

static inline triangle_role role_of(const mesh_data *m, uint32_t triangle) {
    return m->roles ? m->roles[triangle] : (triangle_role){.coefficient = 1, .outward = 1};
}

static inline int32_t weight_of(const mesh_data *m, uint32_t body) {
    return m->weights ? m->weights[body] : 1;
}

static inline bool winds_around(int64_t winding_number) {
    return winding_number % CYCLE_PRIME != 0;
}

// The same hit, with the outside on the face's other side.
static inline rg_hit turned_over(rg_hit hit) {
    // Subtracting keeps zeros positive.
    hit.normal = (rg_vec3){0 - hit.normal.x, 0 - hit.normal.y, 0 - hit.normal.z};
    hit.entering = !hit.entering;
    return hit;
}

// A shape that borrows the mesh.
rg_shape rg_shape_of_mesh(const rg_mesh *mesh);

void rg_hold_mesh(const rg_mesh *mesh);
void rg_release_mesh(const rg_mesh *mesh);
void rg_release_roles(mesh_data *m); // And the weights and the boundary.

rg_vec3 rg_normal_of_triangle(const rg_mesh_arrays *arrays, uint32_t triangle);

// For a hit that has its t: fills in the normal, the primitive and the face, and given the ray, u and v.
void rg_describe_triangle(const rg_mesh_arrays *arrays, uint32_t triangle, const rg_ray *ray, rg_hit *hit);

#endif
