// The steps of rg_find_inside, and what they hand on. docs/meshes.md states the rule.
//
// A patch is a set of triangles that are joined across edges which only two have. The other edges are
// junctions, and they join patches into bodies. A cycle gives each patch a coefficient, so that the sum at
// each junction is zero. Its winding number about a point is the sum over the triangles that a ray from there
// crosses.
#ifndef RG_INSIDE_H
#define RG_INSIDE_H

#include "data.h"
#include "prepare/prepare.h"

#define NONE UINT32_MAX

// For rg_mesh.why_no_inside.
#define OPEN "it is not closed"
#define NO_VOLUME "its faces only double back on themselves"
#define ONE_SIDED "it is one-sided, as a Klein bottle is"
#define TANGLED "its shells meet each other too often"
#define NO_ROOM "memory ran out"

// Edge i runs from corner i to the next, and has the number 3 * triangle + i.
typedef struct linked_triangle {
    uint32_t original; // The first with the same corners, or NONE if two corners coincide.
    uint32_t patch;
    int8_t turn;          // -1 if it is wound against its patch, and otherwise 1.
    uint8_t rising_edges; // Bit i: edge i runs from its lesser end.
    bool is_reversed;     // It is wound against its original.
    // Only an original has the rest.
    bool is_two_sided;      // It is given in both windings.
    bool is_unbalanced;     // As they are given, more triangles run along one of its edges than against it.
    bool has_open_edge;     // An odd number have one of its edges. Only one of them need say either.
    uint32_t neighbours[3]; // The edge that each is joined to; NONE at a junction.
    int32_t net_copies;     // Those that are wound as it is, less the others.
} linked_triangle;

typedef struct mesh_patch {
    uint32_t body;
    bool is_one_sided; // As a Moebius strip is.
    bool has_surface;  // Some piece of it is not inner.
    int32_t coefficient;
} mesh_patch;

typedef struct mesh_body {
    uint32_t patch_count;
    bool keeps_winding; // Its cycle is its triangles as they are given.
    bool has_open_edge;
} mesh_body;

// A part of a triangle that no other patch cuts, so that each of its sides is wholly inside or outside.
typedef struct piece {
    rg_vec3 corners[3];
    uint32_t triangle;
    wide3 point; // Within it, and not rounded.
    bool is_inner;
} piece;

// An array that grows at its end.
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, room;                                                                                  \
    }

typedef struct shells {
    mesh_data *mesh;
    const rg_mesh_arrays *arrays;
    const char *problem; // Once it is set, every step gives up.
    int64_t steps_left;

    linked_triangle *triangles;
    size_t open_edges;
    bool has_rim;             // Some edge has just one triangle, which is given on one side.
    LIST(uint32_t) junctions; // The edges of each, and then NONE.
    LIST(mesh_patch) patches; // Near ones have near numbers.
    LIST(mesh_body) bodies;

    // A region is a triangle that another patch touches, or else all the untouched ones that are joined to
    // it.
    uint32_t *regions; // For each original, the triangle whose pieces stand for its region.
    LIST(piece) pieces;
} shells;

// Zeroed. Both set the problem, and return null, if memory runs out.
void *rg_new_array(shells *s, size_t count, size_t size);
void *rg_with_room(shells *s, void *items, size_t *room, size_t count, size_t size);

#define APPEND(s, list, item)                                                                                \
    do {                                                                                                     \
        void *roomy = rg_with_room(s, (list).items, &(list).room, (list).count + 1, sizeof *(list).items);   \
        if (roomy) {                                                                                         \
            (list).items = roomy;                                                                            \
            (list).items[(list).count++] = item;                                                             \
        }                                                                                                    \
    } while (0)

// Charges work that could grow faster than the mesh. Returns whether to go on.
static inline bool spend(shells *s, size_t steps) {
    s->steps_left -= (int64_t)steps;
    if (s->steps_left < 0) {
        s->problem = TANGLED;
    }
    return !s->problem;
}

static inline bool is_original(const shells *s, uint32_t triangle) {
    return s->triangles[triangle].original == triangle;
}

// 1 if the edge runs from its lesser end when its triangle is wound as its patch is, and otherwise -1.
static inline int direction_of_edge(const shells *s, uint32_t edge) {
    const linked_triangle *t = &s->triangles[edge / 3];
    return t->rising_edges >> edge % 3 & 1 ? t->turn : -t->turn;
}

static inline uint32_t body_of(const shells *s, uint32_t triangle) {
    return s->patches.items[s->triangles[triangle].patch].body;
}

// A triangle's plane. The normal is (b - a) x (c - a), and `rounding` is its length times four times the most
// that the plane moved when the corners were rounded to binary32.
typedef struct rounded_plane {
    wide3 normal;
    double rounding;
} rounded_plane;

rounded_plane rg_plane_of(const rg_mesh_arrays *arrays, uint32_t triangle);

// Faces that are closer to the triangle than this coincide with it: two roundings, twice over.
static inline double coincidence_gap(const shells *s, rounded_plane plane) {
    // No less than the errors of doubles allow, where a coordinate is 0.
    return plane.rounding / rg_norm(plane.normal) + 0x1p-40 * s->mesh->prepared.diagonal;
}

// Calls `visit` for the originals in each leaf whose box meets the given one. It leaves out the subtrees for
// which `patches`, if given, has `skipped` at BVH_WIDTH * node + slot.
typedef struct box_search {
    wide3 lower, upper;
    void (*visit)(void *context, uint32_t triangle);
    void *context;
    const uint32_t *patches;
    uint32_t skipped;
} box_search;

void rg_search_box(shells *s, const box_search *search);

void rg_match_edges(shells *s);  // Fills in the triangles but for their patches, and the junctions.
void rg_find_patches(shells *s); // And the bodies.
void rg_cut_pieces(shells *s);
void rg_trust_windings(shells *s); // Decides which bodies keep theirs.
void rg_choose_cycle(shells *s);   // For the other bodies.
void rg_find_sides(shells *s);     // Fills in the mesh's weights and boundary, and the rest of its roles.

// Gives the number to the first triangle and to all that are joined to it, but for those that have a number
// other than NONE already. They are left in `joined`, and their count is returned.
size_t rg_flood(const shells *s, uint32_t first, uint32_t number, uint32_t *numbers, uint32_t *joined);

#endif
