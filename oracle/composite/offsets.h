// The simple shape that an offset makes of another.
#ifndef ORACLE_OFFSETS_H
#define ORACLE_OFFSETS_H

#include "oracle/geometry.h"

#define grow_body TYPED(grow_body)

// Moves a leaf's surface outward, or a cone's inward only. Returns false if nothing is left of it.
bool grow_body(body *b, rg_kind kind, num by);

#endif
