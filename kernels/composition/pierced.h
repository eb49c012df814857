// The operands of a union that one ray may meet.
#ifndef RG_PIERCED_H
#define RG_PIERCED_H

#include "bvh/piercing.h"
#include "traversal.h"

INLINE void begin_piercing(piercing *walk, const traversal *v, const instruction *in, int lane, float t) {
    float tolerance =
        in->has_marched ? v->plan.relative_tolerance * fmaxf(v->plan.scale, v->tape->largest_scale) : 0;
    pierce_from(walk, in->tree, from_lane(v->ray.origin, lane), from_lane(v->ray.direction, lane), t,
                2 * tolerance);
}

// The operands that no tree holds.
typedef struct listed_operands {
    uint32_t operand; // The one found last.
    uint32_t taken;
} listed_operands;

INLINE bool list_next(listed_operands *list, const instruction *code, uint32_t at) {
    const rg_bvh *tree = code[at].tree;
    if (tree && list->taken == tree->loose_count) {
        return false;
    }
    if (tree) {
        list->operand = tree->loose[list->taken];
    } else {
        list->operand = list->taken == 0 ? at + 1 : code[list->operand].end;
    }
    list->taken++;
    return list->operand < code[at].end;
}

#endif
