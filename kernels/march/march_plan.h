// A march's options as its steps need them.
#ifndef RG_MARCH_PLAN_H
#define RG_MARCH_PLAN_H

#include <raygauge/march.h>

typedef enum march_style { PLAIN_STEPS, LONG_STRIDES, FIXED_STEPS } march_style;

typedef struct march_plan {
    march_style style;
    float tolerance, step; // In world units.
    float max_steps;
    float per_slope;                                // A fixed step grows to the value times this.
    float relative_tolerance, relative_step, scale; // As given, for parts that have scales of their own.
} march_plan;

// Returns false if the options are out of range, or the shape has no inside for them to march.
bool rg_plan_march(const rg_shape *shape, rg_march_options options, march_plan *plan);

#endif
