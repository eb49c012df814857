// Meshes that need no file.
#ifndef SUITES_MADE_MESHES_H
#define SUITES_MADE_MESHES_H

#include "specimen.h"

// A cube with its faces cut into grids: blown up into a bumpy ball; left flat, with slivers along its edges;
// or the ball with one side of the cube left off.
typedef enum mesh_style { BUMPY_BALL, SLIVERED_CUBE, OPEN_BOWL, MESH_STYLE_COUNT } mesh_style;

// With at least this many triangles. The caller releases it.
rg_shape make_mesh(mesh_style style, size_t triangles, double size, v3 centre);

// A small one that is made once and kept.
rg_shape kept_mesh(mesh_style style, double size, v3 centre);

// Keeps a shape until the program ends, for findings that refer to it.
void keep_shape(rg_shape shape);

#endif
