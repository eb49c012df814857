// Drawing a family's rays and shapes. Each is a pure function of the seed, the family and its index.
#ifndef SUITES_RAYS_DRAWING_H
#define SUITES_RAYS_DRAWING_H

#include "families.h"

shape_info draw_shape_info(const ray_source *source, uint64_t ray_index);

// Unless `gaps` is null, it receives the gap by which each grazing ray was meant to pass, in sizes; else 0.
void draw_rays(const ray_source *source, const shape_info *s, uint64_t first, size_t count, rg_ray *rays,
               double *gaps);
rg_ray draw_ray(const ray_source *source, const shape_info *s, uint64_t index);

// Rays that pass the shape on the outside at exactly this gap, for a length of 2 centred on that point.
void draw_passing_rays(const shape_info *s, double gap, size_t count, rg_ray *rays);

#endif
