// What a composition needs of a simple shape. See shape_template.h.
#ifndef RG_LEAF_ROUTINES_H
#define RG_LEAF_ROUTINES_H

#include "exact/crossing.h"

typedef struct leaf_routines {
    real (*value)(const rg_shape *, real x, real y, real z, mask live);
    real (*convex_reach)(const rg_shape *, real x, real y, real z);
    solid_chord (*chord)(const rg_shape *, const ray_lanes *from_anchor);
} leaf_routines;

#endif
