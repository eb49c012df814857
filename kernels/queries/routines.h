// What each file in shapes/ exports. It is compiled once per variant, and VARIANT ends the exported names.
#ifndef RG_ROUTINES_H
#define RG_ROUTINES_H

#include "march/march_plan.h"

#include <raygauge/raygauge.h>

typedef rg_hit planned_routine(const rg_shape *, const rg_ray *, march_plan, bool in_full);

// A shape leaves the methods that it lacks null.
typedef struct single_routines {
    rg_hit (*first_hit)(const rg_shape *, const rg_ray *);
    float (*first_t)(const rg_shape *, const rg_ray *);
    rg_status (*any_hit)(const rg_shape *, const rg_ray *);
    planned_routine *march;
    planned_routine *trace;                                               // A composition's exact query.
    rg_hit (*next_hit)(const rg_shape *, const rg_ray *, const rg_hit *); // A mesh's.
} single_routines;

// These answer the rays from begin up to end.
typedef void batch_routine(const rg_shape *, const rg_rays *, size_t begin, size_t end, march_plan,
                           const rg_hits *);

typedef struct batch_routines {
    batch_routine *exact, *march;
} batch_routines;

// The exact queries on a composition that has instances.
typedef struct instance_routines {
    planned_routine *single;
    batch_routine *batch;
} instance_routines;

extern const instance_routines rg_instances_routines_baseline, rg_instances_routines_avx2,
    rg_instances_routines_avx512;

rg_hit rg_next_mesh_hit(const rg_shape *mesh, const rg_ray *ray, const rg_hit *previous);

// Of the solid alone, without any sheets.
float rg_composition_value(const rg_shape *shape, rg_vec3 point);

// Fills shape->prepared from shape->as. Returns what is wrong with the definition, or null.
typedef const char *prepare_routine(rg_shape *shape);

#define JOIN_EXPANDED(a, b, c) rg_##a##_##b##_##c
#define EXPORTED(shape, what, variant) JOIN_EXPANDED(shape, what, variant)

#define DECLARE_SHAPE(kind, name)                                                                            \
    prepare_routine rg_##name##_prepare_plain;                                                               \
    extern const single_routines rg_##name##_single_plain, rg_##name##_single_fma;                           \
    extern const batch_routines rg_##name##_batch_baseline, rg_##name##_batch_avx2, rg_##name##_batch_avx512;
RG_SHAPES(DECLARE_SHAPE)
DECLARE_SHAPE(RG_COMPOSITION, composition)
DECLARE_SHAPE(RG_MESH, mesh)
extern const single_routines rg_mesh_wide_single_baseline, rg_mesh_wide_single_avx2,
    rg_mesh_wide_single_avx512;
#undef DECLARE_SHAPE

#endif
