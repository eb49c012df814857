// Rays from one point, traced primitive by primitive: each is tried only on the directions that it covers. No
// tree is needed. Answers keep the bound of the ordinary queries and are as watertight, though their last
// bits may differ.
//
// Triangles, meshes and spheres, alone or in a union, are rasterised. Other shapes, and a union that holds
// the eye, go through their ordinary query. These calls allocate working memory, and return NULL or what is
// wrong.
//
// The method's author reserves its commercial use. A build with RAYGAUGE_RASTER off leaves all of this out.
#ifndef RAYGAUGE_RASTER_H
#define RAYGAUGE_RASTER_H

#include <raygauge/mesh.h>
#include <raygauge/view.h>

// One answer for each of the view's rays. `tmin` is NULL, or one for each ray, as a mirrored view needs.
RG_API const char *rg_raster_view(const rg_shape *shape, const rg_view *view, const float *tmin, int threads,
                                  const rg_hits *hits);

// The same straight from a mesh's arrays, for geometry that moves. Each triangle faces as it is wound.
RG_API const char *rg_raster_arrays(const rg_mesh_arrays *mesh, const rg_view *view, int threads,
                                    const rg_hits *hits);

// Any rays from one origin, whose own origins are not read. For shadows, they are the segments from a point
// light.
RG_API const char *rg_raster_rays(const rg_shape *shape, rg_vec3 origin, const rg_rays *rays,
                                  const rg_hits *hits);

#endif
