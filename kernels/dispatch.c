// The public queries: each goes to its shape's routine for the chosen instruction set.
#include "routines.h"

#include <math.h>

// Rays that a thread takes at a time: enough to repay waking it.
enum { SHARE = 16384 };

typedef struct variant {
    const single_routines *single;
    const batch_routines *batch;
} variant;

#ifdef __x86_64__
#define VARIANT_ROW(kind, name)                                                                              \
    [kind] = {{&rg_##name##_single_baseline, &rg_##name##_batch_baseline},                                   \
              {&rg_##name##_single_fma, &rg_##name##_batch_avx2},                                            \
              {&rg_##name##_single_fma, &rg_##name##_batch_avx512}},
#else
#define VARIANT_ROW(kind, name) [kind] = {{&rg_##name##_single_baseline, &rg_##name##_batch_baseline}},
#endif
static const variant VARIANTS[RG_KIND_COUNT][RG_ISA_COUNT] = {RG_SHAPES(VARIANT_ROW)};

static rg_isa chosen_isa;
static single_routines single[RG_KIND_COUNT];
static batch_routines batch[RG_KIND_COUNT];

static const rg_hit INVALID_HIT = {.status = RG_INVALID, .t = NAN};

rg_march_options rg_default_march_options(void) {
    return (rg_march_options){.tolerance = 1e-4F, .scale = 0, .max_steps = 512, .step = 0.005F};
}

static bool plan_march(const rg_shape *shape, const rg_march_options *given, march_plan *plan) {
    rg_march_options options = given ? *given : rg_default_march_options();
    float diagonal = shape->prepared.diagonal;
    float own_scale = diagonal > 0 ? diagonal : 1;
    float tolerance = options.tolerance * (options.scale == 0 ? own_scale : options.scale);
    // Over a shorter length than this, the normal's differences would be all rounding.
    float thinnest = 0x1p-23F * diagonal;
    *plan = (march_plan){tolerance > thinnest ? tolerance : thinnest, (float)options.max_steps};
    return options.tolerance > 0 && tolerance > 0 && tolerance <= RG_MAX_LENGTH && options.step > 0 &&
           options.max_steps >= 1 && options.max_steps <= RG_MAX_STEPS;
}

static rg_hit march_one(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options,
                        bool with_normal) {
    march_plan plan;
    if (!single[shape->kind].march || !plan_march(shape, options, &plan)) {
        return INVALID_HIT;
    }
    return single[shape->kind].march(shape, ray, plan, with_normal);
}

rg_hit rg_march(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options) {
    return march_one(shape, ray, options, true);
}

float rg_march_t(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options) {
    return march_one(shape, ray, options, false).t;
}

static rg_hit marched_first_hit(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, NULL, true);
}

static float marched_first_t(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, NULL, false).t;
}

static rg_status marched_any_hit(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, NULL, false).status;
}

rg_hit rg_first_hit(const rg_shape *shape, const rg_ray *ray) {
    return single[shape->kind].first_hit(shape, ray);
}

float rg_first_t(const rg_shape *shape, const rg_ray *ray) {
    return single[shape->kind].first_t(shape, ray);
}

rg_status rg_any_hit(const rg_shape *shape, const rg_ray *ray) {
    return single[shape->kind].any_hit(shape, ray);
}

static void run_batch(batch_routine *routine, const rg_shape *shape, const rg_rays *rays, march_plan plan,
                      const rg_hits *hits) {
    if (rays->threads <= 1 || rays->count < 2 * (size_t)SHARE) {
        routine(shape, rays, 0, rays->count, plan, hits);
        return;
    }
#ifdef _OPENMP
#pragma omp parallel for num_threads(rays->threads) schedule(guided)
#endif
    for (size_t begin = 0; begin < rays->count; begin += SHARE) {
        routine(shape, rays, begin, rays->count - begin < SHARE ? rays->count : begin + SHARE, plan, hits);
    }
}

void rg_march_batch(const rg_shape *shape, const rg_rays *rays, const rg_march_options *options,
                    const rg_hits *hits) {
    march_plan plan;
    if (batch[shape->kind].march && plan_march(shape, options, &plan)) {
        run_batch(batch[shape->kind].march, shape, rays, plan, hits);
    } else {
        // A march with no steps answers RG_INVALID for every ray.
        run_batch(batch[RG_SPHERE].march, shape, rays, (march_plan){0}, hits);
    }
}

void rg_first_hit_batch(const rg_shape *shape, const rg_rays *rays, const rg_hits *hits) {
    if (batch[shape->kind].exact) {
        run_batch(batch[shape->kind].exact, shape, rays, (march_plan){0}, hits);
    } else {
        rg_march_batch(shape, rays, NULL, hits);
    }
}

void rg_first_t_batch(const rg_shape *shape, const rg_rays *rays, float *t) {
    rg_first_hit_batch(shape, rays, &(rg_hits){.t = t});
}

void rg_any_hit_batch(const rg_shape *shape, const rg_rays *rays, uint8_t *status) {
    rg_first_hit_batch(shape, rays, &(rg_hits){.status = status});
}

bool rg_has_exact_method(rg_kind kind) {
    return batch[kind].exact != NULL;
}

bool rg_can_march(rg_kind kind) {
    return batch[kind].march != NULL;
}

const char *rg_isa_name(rg_isa isa) {
    static const char *const NAMES[RG_ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return NAMES[isa];
}

rg_isa rg_get_isa(void) {
    return chosen_isa;
}

static rg_isa widest_isa(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
        return wide ? RG_ISA_AVX512 : RG_ISA_AVX2;
    }
#endif
    return RG_ISA_BASELINE;
}

bool rg_set_isa(rg_isa isa) {
    if ((unsigned)isa > (unsigned)widest_isa()) {
        return false;
    }
    chosen_isa = isa;
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        if (kind != RG_NO_SHAPE) {
            single[kind] = *VARIANTS[kind][isa].single;
            batch[kind] = *VARIANTS[kind][isa].batch;
        }
        if (!single[kind].first_hit) {
            single[kind] =
                (single_routines){marched_first_hit, marched_first_t, marched_any_hit, single[kind].march};
        }
    }
    return true;
}

// The first priority open to programs, so that their own static initialisers can already trace rays.
__attribute__((constructor(101))) static void choose_widest_isa(void) {
    rg_set_isa(widest_isa());
}
