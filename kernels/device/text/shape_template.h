// Ends a shape's file. Only a composition's leaves need anything here: see leaf.cl.
#ifndef IS_CONCAVE
#define IS_CONCAVE 0
#endif

#ifdef LEAF
enum { PASTE(LEAF, _is_concave) = IS_CONCAVE };
#if !HAS_VALUE
INLINE real value(const rg_shape *shape, vec3 point) {
    return NAN;
}
#endif
#if !IS_CONCAVE
INLINE real convex_reach(const rg_shape *shape, vec3 point) {
    return INFINITY;
}
#endif
#undef value
#undef convex_reach
#undef LEAF
#undef SHAPE
#undef IS_CONCAVE
#undef IS_STAGED
#undef HAS_VALUE
#endif
