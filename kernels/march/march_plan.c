#include "march_plan.h"

#include "composition/tape.h"

bool rg_plan_march(const rg_shape *shape, rg_march_options options, march_plan *plan) {
    bool composed = shape->kind == RG_COMPOSITION;
    float diagonal = shape->prepared.diagonal;
    float own_scale = diagonal > 0 ? diagonal : 1;
    float scale = options.scale != 0 ? options.scale : own_scale;
    float tolerance = options.tolerance * scale;
    // Over a shorter length than this, the normal's differences would be all rounding.
    float thinnest = 0x1p-23F * diagonal;
    march_style style = LONG_STRIDES;
    if (composed && shape->as.composition->quality == RG_NOT_A_DISTANCE) {
        style = FIXED_STEPS;
    } else if (options.method == RG_MARCH_PLAIN) {
        style = PLAIN_STEPS;
    }
    *plan = (march_plan){
        style,
        tolerance > thinnest ? tolerance : thinnest,
        options.step * scale,
        (float)options.max_steps,
        composed && options.method != RG_MARCH_PLAIN ? shape->as.composition->tape->code->per_slope : 0,
        options.tolerance,
        options.step,
        options.scale};
    bool has_inside =
        shape->kind == RG_MESH ? shape->as.mesh->has_inside : !composed || !shape->as.composition->has_sheets;
    return (has_inside || options.method == RG_EXACT) && options.tolerance > 0 && tolerance > 0 &&
           tolerance <= RG_MAX_LENGTH && options.step > 0 && plan->step <= RG_MAX_LENGTH &&
           options.max_steps >= 1 && options.max_steps <= RG_MAX_STEPS &&
           (unsigned)options.method <= RG_EXACT;
}
