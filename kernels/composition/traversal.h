// Rays on their way through a tape. Along a ray each part is inside over some spans. Instead of listing
// those, an instruction says whether it is inside just after some t, and a later t before which that cannot
// change. So any number of spans takes no memory.
#ifndef RG_TRAVERSAL_H
#define RG_TRAVERSAL_H

#include "rounded_spans.h"

typedef struct state {
    mask inside, was_inside; // Just after t, and just before.
    real next;
    real cause; // The instruction whose change at t changed this one, or failing that, one that changed; else
                // -1.
} state;

// A wall that only the centred tape shows.
typedef struct lost_wall {
    outcome hit;
    real end; // Infinite if there is none.
} lost_wall;

typedef struct traversal {
    const rg_tape *tape;
    ray_lanes ray;
    march_plan plan;
    span *cache; // Or null.
    bool cache_is_filled;
    real steps;
    real stuck_at;           // Where a marched part ran out of steps.
    lost_wall *wall;         // The first, if the tape has a centred one; else null.
    const vec3 *origin_rest; // On a centred tape, what rounding has dropped of the ray's origin; else null.
} traversal;

// Measured as the part is.
INLINE vec3 origin_for(const traversal *v, const instruction *part) {
    return v->origin_rest ? minus(minus(v->ray.origin, splat3(part->centre)), negated(*v->origin_rest))
                          : v->ray.origin;
}

INLINE traversal about_part(const traversal *v, const instruction *part) {
    traversal own = *v;
    own.ray.origin = origin_for(v, part);
    own.origin_rest = nullptr;
    return own;
}

INLINE mask no_lanes(void) {
    return sign_set(splat(1));
}

INLINE mask equal(real a, real b) {
    return at_most(a, b) & at_most(b, a);
}

// The lanes that have one instruction for their cause.
typedef struct cause_group {
    mask left; // Yet to be taken.
    mask lanes;
    uint32_t at;
} cause_group;

INLINE cause_group cause_groups(real cause, mask live) {
    return (cause_group){live & opposite(sign_set(cause))};
}

INLINE bool next_group(cause_group *group, real cause) {
    if (!any(group->left)) {
        return false;
    }
    float at = cause[__builtin_ctz(lane_bits(group->left))];
    group->at = (uint32_t)at;
    group->lanes = group->left & equal(cause, splat(at));
    group->left &= opposite(group->lanes);
    return true;
}

INLINE state signed_state(const instruction *in, state raw) {
    return (state){as_signed(in, raw.inside), as_signed(in, raw.was_inside), raw.next, raw.cause};
}

// Whether it joins the states of operands, and has none of its own.
INLINE bool is_boolean(const instruction *in) {
    return in->op == OP_LEAST && !in->marched;
}

INLINE bool is_mesh_leaf(const instruction *in) {
    return in->op == OP_LEAF && in->shape.kind == RG_MESH;
}

#endif
