// Places on a composition's surface for the ray families to aim at. No formula gives them, so they are found
// by tracing. They only choose rays, and play no part in a verdict.
#ifndef SUITES_SCENES_SURFACE_SAMPLES_H
#define SUITES_SCENES_SURFACE_SAMPLES_H

#include "catalogue/shape_info.h"

// The first half lie on faces, and the second on edges, creases and outlines. They are in the shape's
// axes, and stay valid on this thread until it asks about another composition.
const surface_sample *surface_samples_of(const shape_info *s);

#endif
