// The public queries: each goes to its shape's routine for the chosen instruction set.
#include "openmp.h"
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
    [kind] = {{&rg_##name##_single_plain, &rg_##name##_batch_baseline},                                      \
              {&rg_##name##_single_fma, &rg_##name##_batch_avx2},                                            \
              {&rg_##name##_single_fma, &rg_##name##_batch_avx512}},
#else
#define VARIANT_ROW(kind, name) [kind] = {{&rg_##name##_single_plain, &rg_##name##_batch_baseline}},
#endif
static const variant VARIANTS[RG_KIND_COUNT][RG_ISA_COUNT] = {
    RG_SHAPES(VARIANT_ROW) VARIANT_ROW(RG_COMPOSITION, composition) VARIANT_ROW(RG_MESH, mesh)};

static const single_routines *const WIDE_MESH_CALLS[RG_ISA_COUNT] = {&rg_mesh_wide_single_baseline,
#ifdef __x86_64__
                                                                     &rg_mesh_wide_single_avx2,
                                                                     &rg_mesh_wide_single_avx512
#endif
};

static const instance_routines *const INSTANCE_CALLS[RG_ISA_COUNT] = {&rg_instances_routines_baseline,
#ifdef __x86_64__
                                                                      &rg_instances_routines_avx2,
                                                                      &rg_instances_routines_avx512
#endif
};

static rg_isa chosen_isa;
static single_routines single[RG_KIND_COUNT];
static batch_routines batch[RG_KIND_COUNT];

static const rg_hit INVALID_HIT = {.status = RG_INVALID, .t = NAN};

// Parts that must be marched in an exact query get these.
static const rg_march_options EXACTLY = {1e-4F, 0, 512, 0.005F, RG_EXACT};

rg_march_options rg_default_march_options(void) {
    rg_march_options options = EXACTLY;
    options.method = RG_MARCH;
    return options;
}

static bool traces_instances(const rg_shape *shape, rg_march_options options) {
    return options.method == RG_EXACT && shape->kind == RG_COMPOSITION && shape->as.composition->instances;
}

static rg_hit march_one(const rg_shape *shape, const rg_ray *ray, const rg_march_options *given,
                        bool in_full) {
    rg_march_options options = given ? *given : rg_default_march_options();
    const single_routines *routines = &single[shape->kind];
    bool exactly = options.method == RG_EXACT && batch[shape->kind].exact;
    planned_routine *routine = exactly ? routines->trace : routines->march;
    routine = traces_instances(shape, options) ? INSTANCE_CALLS[chosen_isa]->single : routine;
    march_plan plan;
    if (!rg_plan_march(shape, options, &plan) || (!routine && !exactly)) {
        return INVALID_HIT;
    }
    return routine ? routine(shape, ray, plan, in_full) : routines->first_hit(shape, ray);
}

rg_hit rg_march(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options) {
    return march_one(shape, ray, options, true);
}

float rg_march_t(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options) {
    return march_one(shape, ray, options, false).t;
}

static rg_hit planned_first_hit(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, &EXACTLY, true);
}

static float planned_first_t(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, &EXACTLY, false).t;
}

static rg_status planned_any_hit(const rg_shape *shape, const rg_ray *ray) {
    return march_one(shape, ray, &EXACTLY, false).status;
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

rg_hit rg_next_mesh_hit(const rg_shape *mesh, const rg_ray *ray, const rg_hit *previous) {
    return single[RG_MESH].next_hit(mesh, ray, previous);
}

static void run_batch(batch_routine *routine, const rg_shape *shape, const rg_rays *rays, march_plan plan,
                      const rg_hits *hits) {
    if (rays->threads <= 1 || rays->count < 2 * (size_t)SHARE) {
        routine(shape, rays, 0, rays->count, plan, hits);
        return;
    }
OPENMP(parallel for num_threads(rays->threads) schedule(guided))
for (size_t begin = 0; begin < rays->count; begin += SHARE) {
    routine(shape, rays, begin, rays->count - begin < SHARE ? rays->count : begin + SHARE, plan, hits);
}
}

void rg_march_batch(const rg_shape *shape, const rg_rays *rays, const rg_march_options *options,
                    const rg_hits *hits) {
    rg_march_options chosen = options ? *options : rg_default_march_options();
    const batch_routines *routines = &batch[shape->kind];
    batch_routine *routine = chosen.method == RG_EXACT && routines->exact ? routines->exact : routines->march;
    routine = traces_instances(shape, chosen) ? INSTANCE_CALLS[chosen_isa]->batch : routine;
    march_plan plan;
    if (routine && rg_plan_march(shape, chosen, &plan)) {
        run_batch(routine, shape, rays, plan, hits);
    } else {
        // A march with no steps answers RG_INVALID for every ray.
        run_batch(batch[RG_SPHERE].march, shape, rays, (march_plan){0}, hits);
    }
}

void rg_first_hit_batch(const rg_shape *shape, const rg_rays *rays, const rg_hits *hits) {
    rg_march_batch(shape, rays, &EXACTLY, hits);
}

void rg_first_t_batch(const rg_shape *shape, const rg_rays *rays, float *t) {
    rg_first_hit_batch(shape, rays, &(rg_hits){.t = t});
}

void rg_any_hit_batch(const rg_shape *shape, const rg_rays *rays, uint8_t *status) {
    rg_first_hit_batch(shape, rays, &(rg_hits){.status = status});
}

bool rg_has_exact_method(rg_kind kind) {
    return batch[kind].exact != nullptr;
}

bool rg_can_march(rg_kind kind) {
    return batch[kind].march != nullptr;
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
        if (kind == RG_MESH) {
            single[kind] = *WIDE_MESH_CALLS[isa];
            single[kind].march = VARIANTS[kind][isa].single->march;
        } else if (!single[kind].first_hit) {
            single[kind] = (single_routines){planned_first_hit, planned_first_t, planned_any_hit,
                                             single[kind].march, single[kind].trace};
        }
    }
    return true;
}

// The first priority open to programs, so that their own static initialisers can already trace rays.
__attribute__((constructor(101))) static void choose_widest_isa(void) {
    rg_set_isa(widest_isa());
}
