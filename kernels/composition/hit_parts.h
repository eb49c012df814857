// The part that a hit lies on, and its normal there.
#ifndef RG_HIT_PARTS_H
#define RG_HIT_PARTS_H

#include "states.h"

// The outward normal of the instruction's own solid, and whether the ray enters that at the hit.
static vec3 own_normal(traversal *v, uint32_t at, outcome *result, mask live, mask *entering) {
    const instruction *in = &v->tape->code[at];
    if (in->marched) {
        return marched_normal(v, at, result->t, live, entering);
    }
    if (is_mesh_leaf(in)) {
        return mesh_normal(v, at, result, live, entering);
    }
    return solid_part_normal(v, in, result->t, entering);
}

INLINE void describe_hits(traversal *v, outcome *result, mask hit, real cause) {
    for (cause_group group = cause_groups(cause, hit); next_group(&group, cause);) {
        mask these = group.lanes;
        mask entering;
        const instruction *in = &v->tape->code[group.at];
        traversal own = about_part(v, in);
        vec3 normal = own_normal(&own, group.at, result, these, &entering);
        result->normal = vselect3(
            these, times(normal, vselect(entering ^ result->entering, splat(-1), splat(1))), result->normal);
        result->primitive = vselect(these, splat((float)in->primitive), result->primitive);
        result->exact |= in->marched ? no_lanes() : these;
    }
}

#endif
