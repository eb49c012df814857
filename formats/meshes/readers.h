// A reader for each format. It adds to an empty mesh what the mesh's source holds.
#ifndef FORMATS_MESHES_READERS_H
#define FORMATS_MESHES_READERS_H

#include "polygon_mesh.h"

typedef bool mesh_reader(polygon_mesh *mesh);

bool read_obj(polygon_mesh *mesh);
bool read_stl(polygon_mesh *mesh);
bool read_ply(polygon_mesh *mesh);
bool read_gltf(polygon_mesh *mesh);

#endif
