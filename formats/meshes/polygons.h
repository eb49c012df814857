// Splitting a polygon into triangles that cover it and share its edges.
#ifndef FORMATS_MESHES_POLYGONS_H
#define FORMATS_MESHES_POLYGONS_H

#include <raygauge/ray.h>

// Takes the indices of `count` corners, which it spoils, and stores three for each of count - 2 triangles.
void split_polygon(const rg_vec3 *vertices, uint32_t *corners, size_t count, uint32_t *triangles);

bool is_same_point(rg_vec3 a, rg_vec3 b);

#endif
