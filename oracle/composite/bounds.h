// The lengths from which a march of a composition takes its tolerance, as docs/marching.md defines them.
#ifndef ORACLE_BOUNDS_H
#define ORACLE_BOUNDS_H

#include "parts.h"

#define bounding_box_of TYPED(bounding_box_of)
#define smallest_feature TYPED(smallest_feature)

aligned_box bounding_box_of(const part *root);

// In the node's own units. Infinite if nothing in it has a size.
double smallest_feature(const rg_node *node);

#endif
