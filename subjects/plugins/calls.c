// Loading a plug-in's functions, and calling them as entry points.
#include "plugin.h"

#include "formats/scene.h"

#include <dlfcn.h>
#include <float.h>
#include <raygauge/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each shape with its arguments, taken from the array n of its numbers.
#define PLUGIN_SHAPES(X)                                                                                     \
    X(RG_SPHERE, sphere, n, n[3])                                                                            \
    X(RG_PLANE, plane, n, n + 3)                                                                             \
    X(RG_BOX, box, n, n + 3)                                                                                 \
    X(RG_INFINITE_CYLINDER, infinite_cylinder, n, n + 3, n[6])                                               \
    X(RG_CYLINDER, cylinder, n, n + 3, n[6])                                                                 \
    X(RG_CAPSULE, capsule, n, n + 3, n[6])                                                                   \
    X(RG_TRIANGLE, triangle, n, n + 3, n + 6)

static inline const float *numbers_of(const rg_ray *ray) {
    return (const float *)(const void *)ray;
}

// A kernel built with -ffast-math may assume that nothing is infinite.
static inline float finite_end(float tmax) {
    return tmax < FLT_MAX ? tmax : FLT_MAX;
}

// Without a branch, which would add its mispredictions to the kernel's time.
static inline float miss_as_infinity(float t, float t_max) {
    const float either[] = {t, INFINITY};
    return either[t == t_max];
}

#define FUNCTION(kind, form, declared) ((__typeof__(declared) *)c->subject->plugin->functions[kind][form])

#define DEFINE_ENTRY_POINTS(kind, name, ...)                                                                 \
    static void name##_single_t(const call *c) {                                                             \
        __typeof__(raygauge_##name##_hit) *function = FUNCTION(kind, SINGLE_T, raygauge_##name##_hit);       \
        const float *n = c->shape->as.numbers;                                                               \
        float *t = c->out.t;                                                                                 \
        for (const rg_ray *ray = c->rays, *end = ray + c->columns.count; ray < end; ray++) {                 \
            float t_max = finite_end(ray->tmax);                                                             \
            *t++ = miss_as_infinity(                                                                         \
                function(__VA_ARGS__, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, t_max), t_max);       \
        }                                                                                                    \
    }                                                                                                        \
    static void name##_single_hit(const call *c) {                                                           \
        const float *n = c->shape->as.numbers;                                                               \
        for (size_t i = 0; i < c->columns.count; i++) {                                                      \
            const rg_ray *ray = &c->rays[i];                                                                 \
            float normal[3] = {NAN, NAN, NAN};                                                               \
            int entering = 0;                                                                                \
            float t = FUNCTION(kind, SINGLE_HIT, raygauge_##name##_full_hit)(                                \
                __VA_ARGS__, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, finite_end(ray->tmax), normal, \
                &entering);                                                                                  \
            store_full_hit(c, i, t, normal, entering);                                                       \
        }                                                                                                    \
    }                                                                                                        \
    static void name##_piece(const call *c, const raygauge_rays *rays, float *t) {                           \
        const float *n = c->shape->as.numbers;                                                               \
        FUNCTION(kind, BATCH_T, raygauge_##name##_hit_batch)(__VA_ARGS__, rays, t);                          \
    }                                                                                                        \
    static void name##_batch_t(const call *c) {                                                              \
        run_batch(c, name##_piece);                                                                          \
    }

static void store_full_hit(const call *c, size_t i, float t, const float normal[3], int entering) {
    t = miss_as_infinity(t, finite_end(c->rays[i].tmax));
    bool hit = status_of_t(t) == RG_HIT;
    store_hit(&c->out, i,
              (rg_hit){status_of_t(t), t, hit ? (rg_vec3){normal[0], normal[1], normal[2]} : (rg_vec3){0},
                       .entering = hit && entering});
}

// The plug-in's arrays are never NULL, so the intervals are filled in a piece at a time.
static void run_batch(const call *c, void (*run_piece)(const call *, const raygauge_rays *, float *)) {
    enum { PIECE = 2048 };
    static const float ZEROS[PIECE];
    const rg_rays *all = &c->columns;
    float t_max[PIECE];
    for (size_t at = 0; at < all->count; at += PIECE) {
        size_t count = all->count - at < PIECE ? all->count - at : PIECE;
        for (size_t i = 0; i < count && (all->tmax || at == 0); i++) {
            t_max[i] = all->tmax ? finite_end(all->tmax[at + i]) : FLT_MAX;
        }
        float *t = c->out.t + at;
        run_piece(c,
                  &(raygauge_rays){count, all->ox + at, all->oy + at, all->oz + at, all->dx + at,
                                   all->dy + at, all->dz + at, all->tmin ? all->tmin + at : ZEROS, t_max},
                  t);
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            t[i] = t[i] == t_max[i] ? INFINITY : t[i];
        }
    }
}

PLUGIN_SHAPES(DEFINE_ENTRY_POINTS)

#define ENTRY_ROW(kind, name, ...)                                                                           \
    [kind] = {[SINGLE_HIT] = name##_single_hit, [BATCH_T] = name##_batch_t, [SINGLE_T] = name##_single_t},
static entry_point *const ENTRY_POINTS[RG_KIND_COUNT][FORM_COUNT] = {PLUGIN_SHAPES(ENTRY_ROW)};

const char *const PLUGIN_SUFFIXES[FORM_COUNT] = {
    [SINGLE_HIT] = "full_hit", [BATCH_T] = "hit_batch", [SINGLE_T] = "hit"};

void define_plugin(subject *s, plugin *p) {
    s->plugin = p;
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind].has = HAS_NORMAL | HAS_ENTERING;
        for (form f = 0; f < FORM_COUNT; f++) {
            s->exact[kind].forms[f] = p->inventory.has_form[kind][f] ? ENTRY_POINTS[kind][f] : NULL;
        }
    }
}

enum { FLUSHES_RESULTS = 1, FLUSHES_OPERANDS = 2, ROUNDING_SHIFT = 2, TRAPS_SHIFT = 6 };

// Found by arithmetic, since fegetround() need not look at the vector unit's mode.
int floating_point_mode(void) {
    int traps = fegetexcept();
#ifdef __x86_64__
    traps |= (int)(~__builtin_ia32_stmxcsr() >> 7 & FE_ALL_EXCEPT);
#endif
    if (traps > 0) {
        return traps << TRAPS_SHIFT;
    }
    volatile double least = DBL_MIN;
    volatile double subnormal = DBL_TRUE_MIN;
    volatile double small = 0x1p-60;
    volatile double halved = least / 2;
    int rounding = (1 + small > 1) | (1 - small < 1) << 1 | (-1 + small > -1) << 2;
    return (halved == 0 ? FLUSHES_RESULTS : 0) | (subnormal == 0 ? FLUSHES_OPERANDS : 0) |
           rounding << ROUNDING_SHIFT;
}

static void find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
}

bool load_plugin(plugin *p, problem *why) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", p->file);
    fenv_t callers;
    fegetenv(&callers);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    int mode = floating_point_mode();
    fegetenv(&p->mode);
    fesetenv(&callers);
    if (!library) {
        const char *cause = dlerror();
        return FAIL(why, "%s", strncmp(cause, path, strlen(path)) == 0 ? cause + strlen(path) + 2 : cause);
    }
    if (mode >> ROUNDING_SHIFT != 0) {
        return FAIL(why, "loading it changes the floating-point mode's rounding or traps");
    }
    p->inventory.flushes_subnormals = mode != 0;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            if (ENTRY_POINTS[kind][f]) {
                char *name = formatted("raygauge_%s_%s", shape_name(kind), PLUGIN_SUFFIXES[f]);
                find_function(library, name, &p->functions[kind][f]);
                p->inventory.has_form[kind][f] = p->functions[kind][f] != NULL;
                free(name);
            }
        }
    }
    find_function(library, "raygauge_restart", &p->restart);
    find_function(library, "raygauge_value", &p->value);
    p->inventory.has_value = p->value != NULL;
    const float *box = dlsym(library, "raygauge_value_box");
    const char *quality = dlsym(library, "raygauge_value_quality");
    for (int i = 0; i < 6; i++) {
        p->inventory.value_box[i] = box ? box[i] : i < 3 ? -INFINITY : INFINITY;
    }
    snprintf(p->inventory.value_quality, sizeof p->inventory.value_quality, "%s", quality ? quality : "");
    const char *words = dlsym(library, "raygauge_conventions");
    snprintf(p->inventory.conventions, sizeof p->inventory.conventions, "%s", words ? words : "");
    return true;
}
