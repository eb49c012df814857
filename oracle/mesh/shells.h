// The solid that a closed mesh bounds, by the rule in docs/meshes.md. It is worked out once, in floating
// point, from points that stand clear of the facets. What a verdict needs of it is only which facets count,
// and how.
#ifndef ORACLE_MESH_SHELLS_H
#define ORACLE_MESH_SHELLS_H

#include "index.h"

// Bodies and patches go by the number of one of their facets. A patch is joined across edges that only two
// different facets have, and a body across any.
typedef struct shell_facet {
    uint32_t first_copy; // The first facet with the same corners. Only that has a coefficient.
    uint32_t patch, body;
    int64_t coefficient; // In a closed chain that winds about all that its body holds, and nothing else.
    int turn;            // 1 if it is wound as its patch's own facet is, and otherwise -1.
    int outward;         // 1 if it is wound outward wherever it bounds the solid, -1 if inward; else 0.
    bool has_copies, has_inner_part;
    bool is_overlaid; // A facet of another patch lies in its plane, and may overlap it.
    bool is_exposed;  // Of the patch that goes by this facet: some of it is not inner.
    // These are of the body that goes by this facet:
    int weight;
    bool has_many_patches, has_odd_edge, is_unbalanced, keeps_winding;
} shell_facet;

typedef struct mesh_solid {
    shell_facet *facets; // In the index's order.
    bool is_one_patch;
    bool has_contacts;  // Some facet has a copy, touches another patch, or has no solid behind it.
    bool faces_outward; // Every facet does.
    double thinnest;    // Roughly, of its bodies; 0 if a facet has no solid on either side.
    // These two are null unless some facet has an inner part. The first is the other parts. The second also
    // has the tilted inner walls, where rounding may have left a crack.
    mesh_index *boundary, *cracked_boundary;
    double slack; // Their corners are rounded by less than this.
} mesh_solid;

// Facets that coincide are no further apart than this: sqrt(3) times the slack, and a floor that is far less.
static inline double widest_crack(const mesh_index *index) {
    return index->solid && index->solid->has_contacts ? 2 * index->solid->slack : 0;
}

// Coefficients are residues of this prime.
#define CHAIN_MODULUS 4294967291

// Along no axis, so that it seldom meets an edge.
static const rg_vec3 PROBE = {0.5257311F, 0.3090170F, 0.7925232F};

mesh_solid *find_solid(const mesh_index *index);

// Its steps. The first leaves the coefficients of the facets as they are given, and the second replaces those
// of the bodies that do not keep their winding.
void link_shells(const mesh_index *index, shell_facet *facets);
void draw_chain(const mesh_index *index, shell_facet *facets);

// A sparse vector of residues. By body, it says how much each one's chain winds about a point.
typedef struct residue {
    uint32_t key;
    int64_t value;
} residue;

typedef struct residues {
    residue *list;
    size_t count, room;
} residues;

void add_residue(residues *w, uint32_t key, int64_t value);

// Leaves one entry for each body that winds about the point, in order. Returns the sum of their weights.
int64_t sum_windings(const mesh_solid *solid, residues *w);

#endif
