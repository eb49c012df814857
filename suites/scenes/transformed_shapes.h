// Random shapes under random matrices.
#ifndef SUITES_SCENES_TRANSFORMED_SHAPES_H
#define SUITES_SCENES_TRANSFORMED_SHAPES_H

#include "shape_kinds.h"

// The matrix gives it its size and its place, and if it is to be degenerate, is nearly singular. The shape is
// kept until release_kept_shapes.
rg_shape invent_transformed(rg_kind kind, const shape_params *plan, rng *d);

#endif
