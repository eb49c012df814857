// Mesh files: OBJ, STL, PLY and glTF.
#ifndef FORMATS_MESH_FILE_H
#define FORMATS_MESH_FILE_H

#include "base/problem.h"

#include <raygauge/mesh.h>

bool is_mesh_file(const char *path);

// Polygons are split, and numbered in the file's order from 0. Points and lines are left out. The mesh's
// inside has been looked for, and the caller releases it with rg_free_shape.
bool read_mesh(const char *path, rg_shape *shape, problem *why);

// The same, but a glTF file whose copies would add over RG_MAX_JOINED_TRIANGLES is a union of instances.
bool read_mesh_scene(const char *path, rg_shape *shape, problem *why);

// A file name that only these triangles have, however their vertices are numbered. The caller frees it.
char *mesh_file_name(const rg_mesh *mesh);

// Whether the triangles are the same, but for the few last places by which a reader may misround text.
bool is_same_mesh_but_for_rounding(const rg_mesh *a, const rg_mesh *b);

// As binary PLY, which reads back to the same arrays of vertices and corners.
bool write_mesh(const char *path, const rg_mesh *mesh, problem *why);

#endif
