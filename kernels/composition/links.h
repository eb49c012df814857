// Where a tape's pointers lead: to other parts of it, to the simple shapes' values, and to a user's function.
#ifndef RG_LINKS_H
#define RG_LINKS_H

#include "instruction.h"
#include "queries/leaf_routines.h"

// A device has offsets in place of pointers, and a copy of operands_template.h for each depth in place of
// recursion.
#define FOLLOW(pointer) (pointer)
#define INNER(function) function

INLINE const rg_tape *tape_of(const rg_shape *shape) {
    return shape->as.composition->tape;
}

#define DECLARE_LEAF(kind, name) extern const leaf_routines EXPORTED(name, leaf, VARIANT);
#define LEAF_ROW(kind, name) [kind] = &EXPORTED(name, leaf, VARIANT),
RG_SHAPES(DECLARE_LEAF)
DECLARE_LEAF(RG_MESH, mesh)

// A sheet leaves a part of no kind in the tape.
static real no_value(const rg_shape *shape, real x, real y, real z, mask live) {
    (void)shape, (void)x, (void)y, (void)z, (void)live;
    return splat(0x1p100F);
}

static const leaf_routines NO_LEAF = {no_value, nullptr};
static const leaf_routines *const LEAVES[RG_KIND_COUNT] = {[RG_NO_SHAPE] = &NO_LEAF,
                                                           RG_SHAPES(LEAF_ROW) LEAF_ROW(RG_MESH, mesh)};

INLINE real value_of_leaf(const rg_shape *leaf, vec3 p, mask live) {
    return LEAVES[leaf->kind]->value(leaf, p.x, p.y, p.z, live);
}

INLINE bool is_concave(const rg_shape *leaf) {
    return LEAVES[leaf->kind]->convex_reach != nullptr;
}

INLINE real convex_reach_of_leaf(const rg_shape *leaf, vec3 p) {
    return LEAVES[leaf->kind]->convex_reach(leaf, p.x, p.y, p.z);
}

INLINE real custom_value(const instruction *in, vec3 p, mask live) {
    real value = splat(0);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        value = with_lane(value, lane,
                          in->custom->value((float[]){p.x[lane], p.y[lane], p.z[lane]}, in->custom->context));
    }
    return value;
}

#endif
