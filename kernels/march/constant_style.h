#ifndef RG_CONSTANT_STYLE_H
#define RG_CONSTANT_STYLE_H

#include "lanes/lanes.h"
#include "march_plan.h"

// Calls function(arguments..., plan) with the plan's style as a constant, so that each style gets its own
// loop.
#define WITH_CONSTANT_STYLE(plan, function, ...)                                                             \
    ((plan).style == LONG_STRIDES                    ? function(__VA_ARGS__, in_style(plan, LONG_STRIDES))   \
     : IS_COMPOSITION && (plan).style == FIXED_STEPS ? function(__VA_ARGS__, in_style(plan, FIXED_STEPS))    \
                                                     : function(__VA_ARGS__, in_style(plan, PLAIN_STEPS)))

INLINE march_plan in_style(march_plan plan, march_style style) {
    plan.style = style;
    return plan;
}

#endif
