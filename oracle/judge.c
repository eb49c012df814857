// Raises the precision until each verdict is certain: doubles first, then MPFR.
#include "mesh/index.h"
#include "numbers/number.h"
#include "oracle/internal.h"

#include <fenv.h>
#include <stdlib.h>

enum { FIRST_BITS = 127, LAST_BITS = 2047, LAST_COMPOSED_BITS = 255 };

thread_local oracle *active_oracle;

oracle *open_oracle(void) {
    oracle *o = zeroed(1, sizeof *o);
    o->unit_roundoff = BINARY32_ROUNDOFF;
    return o;
}

void close_oracle(oracle *o) {
    active_oracle = o;
    release_assembly_filter();
    release_assembly_mpfr();
    release_numbers();
    active_oracle = nullptr;
    free(o->caches_filter.candidates);
    free(o->caches_mpfr.candidates);
    free(o->near_facets);
    free(o);
}

static void begin_call(oracle *given) {
    active_oracle = given ? given : open_oracle();
}

static void end_call(const oracle *given) {
    if (!given) {
        close_oracle(active_oracle);
    }
    active_oracle = nullptr;
}

#define FAULT_NAME(kind, name, words) name,
#define FAULT_WORDS(kind, name, words) words,

const char *fault_name(fault kind) {
    static const char *const NAMES[] = {FAULTS(FAULT_NAME)};
    return NAMES[kind];
}

const char *fault_words(fault kind) {
    static const char *const WORDS[] = {FAULTS(FAULT_WORDS)};
    return WORDS[kind];
}

static double length2(rg_vec3 v) {
    return (double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z;
}

validity ray_validity(const rg_ray *ray) {
    double distance2 = length2(ray->origin);
    double speed2 = length2(ray->direction);
    if (!isfinite(distance2 + speed2) || speed2 == 0 || isnan(ray->tmin) || isnan(ray->tmax)) {
        return MEANINGLESS;
    }
    // The kernels measure these lengths in binary32, so the range's very ends may go either way.
    const double least2 = (double)RG_MIN_LENGTH * RG_MIN_LENGTH * (1 + 0x1p-20);
    const double most2 = (double)RG_MAX_LENGTH * RG_MAX_LENGTH * (1 - 0x1p-20);
    return speed2 >= least2 && speed2 <= most2 && distance2 <= most2 ? SUPPORTED : OUT_OF_RANGE;
}

bool is_meaningful(const rg_ray *ray) {
    return ray_validity(ray) != MEANINGLESS;
}

static void reopen(const judge_batch *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        cases->verdicts[i].bits = 0;
    }
}

static bool all_settled(const judge_batch *cases) {
    bool settled = true;
    for (size_t i = 0; i < cases->count; i++) {
        settled &= cases->verdicts[i].bits != 0;
    }
    return settled;
}

static void screen(const judge_batch *cases) {
#ifdef __x86_64__
    const rules *how = cases->rules;
    if (cases->shape->kind == RG_SPHERE && !how->marched && how->bound == BOUND_SURFACE &&
        how->inside == INSIDE_EXIT && __builtin_cpu_supports("avx")) {
        (__builtin_cpu_supports("avx512dq") ? screen_sphere_avx512 : screen_sphere_avx)(cases);
    }
#else
    (void)cases;
#endif
}

// An overflow or a NaN anywhere voids the whole block, which is then tried ray by ray.
static void filter(const judge_batch *cases) {
    screen(cases);
    if (!all_settled(cases)) {
        attempt_filter(cases, FILTER_BITS, false);
    }
    if (!fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO)) {
        return;
    }
    feclearexcept(FE_ALL_EXCEPT);
    reopen(cases);
    for (size_t i = 0; i < cases->count && cases->count > 1; i++) {
        filter(&(judge_batch){cases->rules, cases->shape, 1, &cases->rays[i], &cases->answers[i],
                              &cases->verdicts[i]});
    }
}

void judge(oracle *o, const rules *how, const rg_shape *shape, size_t count, const rg_ray *rays,
           const answer *answers, verdict *verdicts) {
    judge_batch cases = {how, shape, count, rays, answers, verdicts};
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    begin_call(o);
    reopen(&cases);
    if (!how->mpfr_only && fesetround(FE_UPWARD) == 0) {
        filter(&cases);
        fesetround(FE_TONEAREST);
    }
    for (int bits = FIRST_BITS; !all_settled(&cases); bits = 2 * bits + 1) {
        attempt_mpfr(&cases, bits, bits == (shape->kind == RG_COMPOSITION ? LAST_COMPOSED_BITS : LAST_BITS));
    }
    end_call(o);
    fesetenv(&callers);
}

rg_hit true_hit_on_composition(const rg_shape *shape, const rg_ray *ray) {
    fenv_t callers;
    fegetenv(&callers);
    fesetround(FE_UPWARD);
    double t = 0;
    rg_hit hit = true_composed_hit_filter(shape, ray, &t);
    fesetenv(&callers);
    hit.t = hit.status == RG_HIT ? rounded_into_interval(t, ray) : hit.t;
    return hit;
}

rg_hit true_hit(oracle *o, const rg_shape *shape, const rg_ray *ray) {
    begin_call(o);
    rg_hit hit = find_true_hit(shape, ray);
    end_call(o);
    return hit;
}

bool is_near_many_faces(oracle *o, const rg_mesh *mesh, const rg_ray *ray, float from, float to) {
    begin_call(o);
    bool has_many = has_many_faces_near(mesh, ray, from, to);
    end_call(o);
    return has_many;
}
