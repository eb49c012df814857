// How each kind of shape is described, and how random ones are made.
#ifndef SUITES_SCENES_SHAPE_KINDS_H
#define SUITES_SCENES_SHAPE_KINDS_H

#include "catalogue/catalogue.h"

shape_info describe_shape(const rg_shape *shape);

// A shape that has no size of its own takes this one.
shape_info describe_sized_shape(const rg_shape *shape, double size);

// What a random shape is to be like. Its proportions and tilt are drawn.
typedef struct shape_params {
    double size;
    v3 centre;
    double most_slender; // The greatest ratio of size to smallest dimension.
    bool degenerate;
    bool tidy; // Along the axes and on a coarse grid, where exact coincidences happen.
} shape_params;

// The result may be invalid, where rounding has collapsed it.
rg_shape invent_shape(rg_kind kind, const shape_params *plan, rng *d);

rg_shape standard_shape(rg_kind kind);

// Scaled about the world's origin, then moved. A mesh or a composition stays as it is.
rg_shape moved_shape(const rg_shape *shape, double factor, v3 by);
rg_ray moved_ray(const rg_ray *ray, double factor, v3 by);

#endif
