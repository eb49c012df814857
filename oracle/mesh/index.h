// The oracle's own view of a mesh: its triangles, which of them share edges, and a tree of boxes. It is made
// from the arrays as they were given, and shares nothing with the kernels' tree.
#ifndef ORACLE_MESH_INDEX_H
#define ORACLE_MESH_INDEX_H

#include "base/memory.h"

#include <raygauge/mesh.h>

// A triangle with three different corners. Edge i runs from corner i to the next.
typedef struct facet {
    alignas(64) rg_vec3 corners[3];
    uint32_t face;
    uint32_t around[3]; // The next edge in the ring of those with the same ends, as 3 * facet + edge.
    uint8_t open;       // Bit i: an odd number of facets have edge i.
    bool repeated;      // An earlier facet is the same. It is in no ring.
    uint32_t original;  // That one.
} facet;

enum { FAN = 8, MOST_LEVELS = 10 };

// Each box is exactly that of what it holds: rows 0 to 2 are the lower ends, and 3 to 5 the upper.
typedef struct boxes {
    float rows[6][FAN];
} boxes;

// Box i of level 0 is facet i's. Box i of a higher level holds boxes FAN * i and on of the level below. The
// top level has at most FAN.
typedef struct mesh_index {
    uint64_t serial;
    facet *facets;
    size_t count;
    boxes *levels[MOST_LEVELS];
    int top;
    rg_vec3 lower, upper;
    double usual_edge;
    struct mesh_solid *solid; // null unless the mesh has an inside.
    struct mesh_index *older;
} mesh_index;

// Made on first use, shared by all threads, and kept until release_mesh_indexes.
const mesh_index *index_of(const rg_mesh *mesh);

// With no serial, no rings and no solid.
mesh_index *make_index(const rg_mesh_arrays *given);

// Makes the rings.
void link_edges(facet *facets, size_t count);

int compare_points(rg_vec3 a, rg_vec3 b);

// 0 if the edges with these numbers have the same ends. With `wholly`, only if their facets are the same too.
// Rings are in that order.
int compare_edges(const facet *facets, uint32_t a, uint32_t b, bool wholly);

// The points origin + t direction, for t between the two ends.
typedef struct stretch {
    double origin[3], direction[3], from, to;
} stretch;

// In ascending order: every facet that comes within `reach` of the stretch, and some that do not. The tests
// run in doubles, with a margin of 2^-40 of every length in them, where their rounding is under 2^-48. The
// list is the active oracle's, and lasts until its next call.
const uint32_t *facets_near(const mesh_index *index, const stretch *along, double reach, size_t *count);

// No more than the square of the distance from the point to each box.
void box_distances2(const boxes *group, const double point[3], double distances2[FAN]);

// Room for this many things in an array that only grows.
void *grown_to(void *array, size_t *room, size_t count, size_t size);

#endif
