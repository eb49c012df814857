// Ends a shape's file. A composition's leaves need more here: see leaf.cl.
#ifndef IS_CONCAVE
#define IS_CONCAVE 0
#endif

#ifdef HAS_SOLVE
INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    return first_crossing(solve(shape, minus(ray.origin, splat3(shape->prepared.anchor)), ray.direction),
                          ray);
}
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
#undef HAS_SOLVE
#undef solve
#undef HAS_VALUE
#endif
