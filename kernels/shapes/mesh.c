// A triangle mesh. Rays go their own ways in its tree, so its single calls use the widest vectors too.
#include "bvh/slots.h"
#include "mesh/distance.h"
#include "mesh/hits.h"

INLINE real value_of_lanes(const rg_shape *shape, vec3 point, mask live) {
    real value = splat(0);
    for (unsigned lanes = distinct_lanes(live); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        value = with_lane(value, lane, signed_distance(data_of(shape->as.mesh), from_lane(point, lane)));
    }
    return value;
}

// On either side, the surface is no nearer than the nearest leaf's box.
INLINE real run_above(const rg_shape *shape, vec3 point, vec3 direction, real level, mask outside,
                      mask live) {
    (void)outside;
    const mesh_data *m = data_of(shape->as.mesh);
    return clear_run(m->tree.nodes, times(point, splat(m->prepared.per_unit)), direction,
                     level * m->prepared.per_unit, live) *
           m->prepared.unit;
}

// Nothing is known of how its value bends.
INLINE real convex_reach(const rg_shape *shape, vec3 point) {
    (void)shape;
    (void)point;
    return splat(0);
}

#ifdef EXPORT_BATCH
#include "mesh/next_hit.h"
#include "mesh/rounds.h"

static rg_hit first_hit(const rg_shape *shape, const rg_ray *ray) {
    return trace_one(data_of(shape->as.mesh), ray, false, true);
}

static float first_t(const rg_shape *shape, const rg_ray *ray) {
    return trace_one(data_of(shape->as.mesh), ray, false, false).t;
}

static rg_status any_hit(const rg_shape *shape, const rg_ray *ray) {
    return trace_one(data_of(shape->as.mesh), ray, true, false).status;
}

const single_routines EXPORTED(mesh, wide_single, VARIANT) = {first_hit, first_t, .any_hit = any_hit,
                                                              .next_hit = next_hit};
#endif

#ifdef EXPORT_PREPARE
uint32_t rg_count_visits(const rg_shape *mesh, const rg_ray *ray) {
    uint32_t visits = 0;
    if (mesh->kind == RG_MESH) {
        trace_by(data_of(mesh->as.mesh), ray, NEAREST_HIT, false, &visits);
    }
    return visits;
}
#endif

#define SHAPE mesh
#define IS_MESH 1
#define IS_CONCAVE 1
#define HAS_VALUE 1
#include "queries/shape_template.h"
