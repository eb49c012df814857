// Triangle meshes. No ray slips between triangles that share an edge or a vertex.
#ifndef RAYGAUGE_MESH_H
#define RAYGAUGE_MESH_H

#include <raygauge/shape.h>

enum { RG_MAX_TRIANGLES = 100000000 };

// Triangles with no area, and triangles that are given twice, do no harm.
typedef struct rg_mesh_arrays {
    const rg_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *corners; // Three indices into the vertices for each triangle.
    size_t triangle_count;
    const uint32_t *faces; // For each triangle, the primitive that a hit names. NULL: its index.
} rg_mesh_arrays;

struct rg_mesh {
    rg_mesh_arrays arrays;     // A copy.
    bool has_inside;           // See rg_find_inside.
    size_t open_edges;         // Those that an odd number of triangles have, if rg_find_inside fails.
    size_t bytes;              // All that it holds.
    uint64_t serial;           // Differs between any two meshes in a process.
    const char *why_no_inside; // Set when rg_find_inside fails: "it is not closed", for example.
};

// NULL, or what is wrong with the arrays.
RG_API const char *rg_mesh_problem(const rg_mesh_arrays *arrays);

// Builds the mesh's tree, on this many OpenMP threads. Release the shape with rg_free_shape.
RG_API rg_shape rg_make_mesh(const rg_mesh_arrays *arrays, int threads);

// Matches the edges by the positions of their ends, and returns whether the mesh is closed: its triangles
// make up closed shells, and enclose some volume. It can then be marched and be part of a composition.
//
// The solid is all that the shells enclose, however they are wound, repeated, abut or overlap; but a shell
// that lies wholly within solid is a cavity. docs/meshes.md has the whole rule. From then on, normals and
// `entering` are the solid's, and no query stops at a face that is buried in it. Where two shells abut,
// rg_first_hit and rg_next_hit leave one and enter the other.
//
// Call it before other threads use the mesh.
RG_API bool rg_find_inside(rg_shape *mesh);

// The nodes and leaves that rg_first_hit looks at: its cost, free of the clock's noise.
RG_API uint32_t rg_count_visits(const rg_shape *mesh, const rg_ray *ray);

#endif
