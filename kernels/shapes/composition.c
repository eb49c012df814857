// A composition: its value and its bound ahead for the marches, and its exact query, all from its tape.
#include "composition/trace.h"
#include "composition/values.h"

INLINE real value_of_lanes(const rg_shape *shape, vec3 point, mask live) {
    return tape_value(FOLLOW(tape_of(shape)->code), 0, point.x, point.y, point.z, live);
}

INLINE bounded bound_ahead(const rg_shape *shape, const segment_query *view, mask from_below, mask live) {
    return tape_bound(FOLLOW(tape_of(shape)->code), 0, view, from_below, live);
}

// The value is no less than the distance to the nearest of the boxes, less what a blend adds.
INLINE real run_above(const rg_shape *shape, vec3 point, vec3 direction, real level, mask outside,
                      mask live) {
    const instruction *root_of_tape = FOLLOW(tape_of(shape)->code);
    return !tape_of(shape)->is_cloud
               ? splat(0)
               : clear_run(FOLLOW(FOLLOW(root_of_tape->tree)->nodes), point, direction,
                           level + (root_of_tape->op == OP_BLEND ? root_of_tape->amount / 4 : 0),
                           live & outside);
}

#ifdef EXPORT_PREPARE
float rg_composition_value(const rg_shape *shape, rg_vec3 point) {
    return value_of_lanes(shape, splat3(point), sign_set(splat(-1)))[0];
}
#endif

#define SHAPE composition
#define IS_COMPOSITION 1
#define HAS_VALUE 1
#include "queries/shape_template.h"
