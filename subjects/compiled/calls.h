// Calling a plug-in's functions as entry points.
#ifndef SUBJECTS_COMPILED_CALLS_H
#define SUBJECTS_COMPILED_CALLS_H

#include "subjects/plugins/plugin.h"

#include <raygauge/plugin.h>

// What a loaded shared object keeps in its plug-in.
typedef struct object_functions {
    void (*forms[RG_KIND_COUNT][FORM_COUNT])(void);
    void (*transformed[RG_KIND_COUNT][FORM_COUNT])(void);
    void *(*build_mesh)(const float *, size_t, const uint32_t *, size_t);
    void (*free_mesh)(void *);
} object_functions;

static inline const object_functions *functions_of(const subject *s) {
    return s->plugin->loaded;
}

#define FUNCTION_IN(table, kind, form, declared)                                                             \
    ((typeof(declared) *)functions_of(c->subject)->table[kind][form])
#define FUNCTION(kind, form, declared) FUNCTION_IN(forms, kind, form, declared)

void mark_misses(const raygauge_rays *rays, float *t);

// The plug-in's arrays are never null, so the intervals are filled in a piece at a time.
void run_in_pieces(const call *c, void (*run_piece)(const call *, const raygauge_rays *, size_t at));

extern entry_point *const MESH_ENTRY_POINTS[FORM_COUNT], *const TRANSFORMED_MESH_ENTRY_POINTS[FORM_COUNT];
void define_mesh_building(subject *s);

static inline const rg_definition *definition_of(const call *c) {
    return c->shape->kind == RG_COMPOSITION ? &c->shape->as.composition->root.parts->as.leaf : &c->shape->as;
}

// SHAPE_OF_CALL declares the `n` from which the arguments are taken.
#define DEFINE_SINGLE_ENTRY_POINTS(table, kind, name, ...)                                                   \
    static void name##_single_t(const call *c) {                                                             \
        typeof(raygauge_##name##_hit) *function = FUNCTION_IN(table, kind, SINGLE_T, raygauge_##name##_hit); \
        SHAPE_OF_CALL;                                                                                       \
        float *t = c->out.t;                                                                                 \
        for (const rg_ray *ray = c->rays, *end = ray + c->columns.count; ray < end; ray++) {                 \
            float t_max = finite_end(ray->tmax);                                                             \
            *t++ = miss_as_infinity(                                                                         \
                function(__VA_ARGS__, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, t_max), t_max);       \
        }                                                                                                    \
    }                                                                                                        \
    static void name##_single_hit(const call *c) {                                                           \
        SHAPE_OF_CALL;                                                                                       \
        for (size_t i = 0; i < c->columns.count; i++) {                                                      \
            const rg_ray *ray = &c->rays[i];                                                                 \
            float normal[3] = {NAN, NAN, NAN};                                                               \
            int entering = 0;                                                                                \
            float t = FUNCTION_IN(table, kind, SINGLE_HIT, raygauge_##name##_full_hit)(                      \
                __VA_ARGS__, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, finite_end(ray->tmax), normal, \
                &entering);                                                                                  \
            store_full_hit(c, i, t, normal, entering);                                                       \
        }                                                                                                    \
    }

#define DEFINE_ENTRY_POINTS(kind, name, ...)                                                                 \
    DEFINE_SINGLE_ENTRY_POINTS(forms, kind, name, __VA_ARGS__)                                               \
    DEFINE_SINGLE_ENTRY_POINTS(transformed, kind, transformed_##name,                                        \
                               c->shape->as.composition->root.as.numbers, __VA_ARGS__)                       \
    static void name##_piece(const call *c, const raygauge_rays *rays, size_t at) {                          \
        SHAPE_OF_CALL;                                                                                       \
        FUNCTION(kind, BATCH_T, raygauge_##name##_hit_batch)(__VA_ARGS__, rays, c->out.t + at);              \
        mark_misses(rays, c->out.t + at);                                                                    \
    }                                                                                                        \
    static void name##_batch_t(const call *c) {                                                              \
        run_in_pieces(c, name##_piece);                                                                      \
    }

#endif
