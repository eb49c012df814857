// The simple shape that an offset makes of another.
#ifndef ORACLE_OFFSETS_H
#define ORACLE_OFFSETS_H

#include "oracle/geometry.h"

#define grow_body TYPED(grow_body)

// Moves a leaf's surface outward, or a cone's inward only. Returns false if nothing is left of it.
bool grow_body(body *b, rg_kind kind, num by);

// Whether an offset of the shape may be a simple shape again.
static inline bool has_grown_body(rg_kind kind) {
    return rg_is_simple(kind) && !rg_is_simple_sheet(kind) && kind != RG_ELLIPSOID && kind != RG_QUADRIC &&
           kind != RG_ORIENTED_BOX && kind != RG_ROUNDED_TRIANGLE;
}

#endif
