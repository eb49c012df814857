// Meshes that need no file.
#ifndef SUITES_SCENES_GENERATED_MESHES_H
#define SUITES_SCENES_GENERATED_MESHES_H

#include "base/random.h"

#include <raygauge/compose.h>

typedef enum mesh_style {
    // A cube with its faces cut into grids:
    BUMPY_BALL,    // blown up,
    SLIVERED_CUBE, // left flat, with slivers along its edges,
    OPEN_BOWL,     // or the ball with one side of the cube left off.
    // What tries a tree's builder:
    FEW_FACES,    // From one up.
    ODD_SCATTER,  // Faces at random, one more than a power of two.
    ONE_CENTRE,   // Faces that no split by their centres can part.
    FLAT_SHEET,   // Its box has no thickness.
    NESTED_FACES, // Each half as large and half as far from (0, 0, 0) as the last, so that a tree is deep.
    LARGE_BALL,   // With over 65,536 vertices.
    // Degenerate:
    FACES_OF_NO_AREA,
    REPEATED_FACES,
    MESH_STYLE_COUNT
} mesh_style;

typedef struct mesh_recipe {
    mesh_style style;
    unsigned variant;
    double size;
    v3 centre;
} mesh_recipe;

// One of the first three styles, with at least this many triangles. The caller releases it.
rg_shape make_mesh(mesh_style style, size_t triangles, double size, v3 centre);

// It is made once and kept.
rg_shape kept_mesh(const mesh_recipe *recipe);

// The same for one leaf under an RG_TRANSFORM.
rg_shape kept_transformed(const rg_node *transform);

// Keeps a shape, for findings that refer to it.
void keep_shape(rg_shape shape);

// Once no result is in use any more.
void release_kept_shapes(void);

#endif
