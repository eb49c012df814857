// Ends each file in shapes/, and makes every form of query from what that file defines:
//   SHAPE                        its name
//   prepare(shape)               see prepare_routine
//   SOLID_RECIPE                 if it is exact in compositions: see solid_recipe
//   cross(shape, ray)            the first crossing
//   solve(shape, origin, dir)    in its place if HAS_SOLVE: a solid_chord, for an origin that is measured
//                                from the anchor. That makes it exact in compositions too, unless it is
//                                offset.
//   early_stage(), last_stage()  if IS_STAGED: cross() in parts, which pass on a `staged`
//   value(shape, point)          the signed distance at a point measured from the anchor, if HAS_VALUE
//   convex_reach(shape, point)   if IS_CONCAVE: a length r such that, within r of the point, the value curves
//                                downward by at most 1 / r along any line. Other values are convex.
// A composition defines trace(), value_of_lanes() and bound_ahead() instead, and a mesh value_of_lanes() and
// its own exact queries. Both define run_above(): how far a ray goes before its value can fall to a level.
// The build sets VARIANT, LANES, and one of EXPORT_SINGLE and EXPORT_BATCH; and once
// EXPORT_PREPARE.

#include "leaf_routines.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"
#endif

#ifndef IS_CONCAVE
#define IS_CONCAVE 0
#endif

#ifndef HAS_SOLVE
#define HAS_SOLVE 0
#endif

#if HAS_SOLVE
INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    return first_crossing(solve(shape, minus(ray.origin, splat3(shape->prepared.anchor)), ray.direction),
                          ray);
}

static solid_chord leaf_chord(const rg_shape *shape, const ray_lanes *ray) {
    return solve(shape, ray->origin, ray->direction);
}
#endif

#ifndef IS_STAGED
#define IS_STAGED 0
#endif

#ifndef IS_MESH
#define IS_MESH 0
#endif

#ifndef IS_COMPOSITION
#define IS_COMPOSITION 0

#if defined(EXPORT_PREPARE) && !IS_MESH
const char *EXPORTED(SHAPE, prepare, VARIANT)(rg_shape *shape) {
    return prepare(shape);
}

#ifdef SOLID_RECIPE
const solid_recipe *const EXPORTED(SHAPE, recipe, VARIANT) = &(const solid_recipe)SOLID_RECIPE;
#elif HAS_SOLVE
const solid_recipe *const EXPORTED(SHAPE, recipe, VARIANT) = &(const solid_recipe){.most_solids = 1};
#else
const solid_recipe *const EXPORTED(SHAPE, recipe, VARIANT) = nullptr;
#endif
#endif

#if !IS_MESH
INLINE outcome trace(const rg_shape *shape, const ray_lanes *ray, march_plan unused, bool in_full) {
    (void)unused;
    (void)in_full;
    return outcome_of(cross(shape, *ray), is_supported(*ray));
}
#endif

#if HAS_VALUE && !IS_MESH
INLINE real value_of_lanes(const rg_shape *shape, vec3 point, mask live) {
    (void)live;
    return value(shape, point);
}
#endif

#if HAS_VALUE
static real leaf_value(const rg_shape *shape, real x, real y, real z, mask live) {
    return value_of_lanes(shape, (vec3){x, y, z}, live);
}
#endif

#if IS_CONCAVE
static real leaf_convex_reach(const rg_shape *shape, real x, real y, real z) {
    return convex_reach(shape, (vec3){x, y, z});
}
#endif

const leaf_routines EXPORTED(SHAPE, leaf, VARIANT) = {
#if HAS_VALUE
    .value = leaf_value,
#else
    .value = nullptr,
#endif
#if IS_CONCAVE
    .convex_reach = leaf_convex_reach,
#endif
#if HAS_SOLVE
    .chord = leaf_chord,
#endif
};
#endif

#if HAS_VALUE
#include "march/march_template.h"
#endif

#ifdef EXPORT_SINGLE
#include "single_template.h"
#else
#if !IS_MESH
#include "exact/batch_exact_template.h"
#endif
#if HAS_VALUE
#include "march/batch_march_template.h"
#endif

const batch_routines EXPORTED(SHAPE, batch, VARIANT) = {
    .exact = batch_exact,
#if HAS_VALUE
    .march = batch_march,
#endif
};
#endif
