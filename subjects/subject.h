// One interface over every kernel under test.
#ifndef SUBJECTS_SUBJECT_H
#define SUBJECTS_SUBJECT_H

#include "base/answer.h"
#include "base/problem.h"
#include "conventions.h"

#include <raygauge/raygauge.h>

// The ways in which a kernel can be called, richest first. FACE_HIT gives t, the face, u and v.
typedef enum form {
    BATCH_HIT,
    SINGLE_HIT,
    FACE_HIT,
    BATCH_T,
    SINGLE_T,
    BATCH_ANY,
    SINGLE_ANY,
    FORM_COUNT
} form;

static inline bool is_batch(form f) {
    return f == BATCH_HIT || f == BATCH_T || f == BATCH_ANY;
}

static inline bool is_hit_form(form f) {
    return f < BATCH_T;
}

typedef struct subject subject;
typedef struct plugin plugin;

// Rays for one shape, laid out both ways, and room for their answers.
typedef struct call {
    const subject *subject;
    const rg_shape *shape;
    const rg_march_options *march;
    const rg_ray *rays;   // For the single forms.
    rg_rays columns;      // For the batch forms. Its count is the number of rays in both.
    rg_hits out;          // The t forms fill only t: INFINITY for a miss. The any forms fill only the status.
    const rg_view *view;  // If the rays are its pixels,
    size_t first_pixel;   // from this one on.
    bool coherent;        // Each sixteen rays start together and run side by side.
    bool has_finite_ends; // The columns are as a plug-in takes them, and so go to it as they are.
} call;

// Answers every ray of the call, so that timings include no more than the kernel's own calls.
typedef void entry_point(const call *);

typedef struct routine {
    entry_point *forms[FORM_COUNT]; // null where the kernel has no such form.
    unsigned has;                   // What the hit forms report.
    conventions conventions;
    bool open_interval; // It promises never to hit at an end of the interval.
} routine;

struct subject {
    char *name;
    char *flags; // That its source was compiled with, or null.
    routine exact[RG_KIND_COUNT], marched[RG_KIND_COUNT], rastered[RG_KIND_COUNT];
    rg_hit (*next_hit)(const rg_shape *, const rg_ray *, const rg_hit *); // Its own way to go on, or null.
    void *(*build_mesh)(const subject *, const rg_mesh_arrays *, int threads); // For timing that; or null.
    void (*free_mesh)(const subject *, void *);
    unsigned transformed_kinds; // Bit k: it takes a shape of kind k under one matrix.
    rg_shape own_shape;         // A plug-in's value function, or RG_NO_SHAPE.
    const char *(*refusal_of)(const subject *, const rg_shape *scene,
                              const rg_march_options *); // Why it cannot take this one; or null.
    char device[256], device_options[1024];              // The OpenCL device that it runs on, or "".
    plugin *plugin; // If set, the entry points work only through a runner, or after load_plugin().
};

typedef enum method { METHOD_EXACT, METHOD_MARCH, METHOD_MARCH_PLAIN, METHOD_RASTER, METHOD_COUNT } method;

extern const char *const METHOD_NAMES[METHOD_COUNT];
extern const char *const FORM_NAMES[FORM_COUNT];

rg_march_options with_method(rg_march_options options, method how);

static inline bool is_march(method how) {
    return how == METHOD_MARCH || how == METHOD_MARCH_PLAIN;
}

// null if the kernel does not answer this shape by this method.
const routine *find_routine(const subject *s, method how, rg_kind kind);

// Applies convention words to the subject's exact routines.
bool declare_for(subject *s, const char *words, problem *why);

// Each fills in a zeroed subject.
void define_builtin(subject *s);
void define_textbook(subject *s);
void define_raster(subject *s);

// Frees the views that the calling thread has drawn.
void release_raster(void);

// Room for every part of so many answers, which the caller frees through `t`; and rays as columns, freed
// through `ox`. An interval's end is left out if no ray has one.
rg_hits new_hits(size_t count);
rg_rays columns_of(const rg_ray *rays, size_t count);

// The same arrays from an index on.
static inline rg_hits hits_from(const rg_hits *h, size_t at) {
    return (rg_hits){h->status + at, h->t + at,        h->nx + at,    h->ny + at,
                     h->nz + at,     h->entering + at, h->steps + at, h->primitive + at,
                     h->exact + at,  h->face + at,     h->u + at,     h->v + at};
}

static inline rg_hit hit_at_index(const rg_hits *h, size_t i) {
    return (rg_hit){(rg_status)h->status[i],
                    h->t[i],
                    {h->nx[i], h->ny[i], h->nz[i]},
                    h->primitive[i],
                    h->steps[i],
                    h->entering[i],
                    h->exact[i],
                    h->face[i],
                    h->u[i],
                    h->v[i]};
}

static inline void store_hit(const rg_hits *out, size_t i, rg_hit hit) {
    out->status[i] = (uint8_t)hit.status;
    out->t[i] = hit.t;
    out->nx[i] = hit.normal.x;
    out->ny[i] = hit.normal.y;
    out->nz[i] = hit.normal.z;
    out->entering[i] = hit.entering;
    out->steps[i] = hit.steps;
    out->primitive[i] = hit.primitive;
    out->exact[i] = hit.exact;
    out->face[i] = hit.face;
    out->u[i] = hit.u;
    out->v[i] = hit.v;
}

// Defines an entry point that stores `expression`, in terms of `shape`, `ray` and `march`, as each ray's t.
#define EACH_T(name, expression)                                                                             \
    static void name(const call *c) {                                                                        \
        const rg_shape *shape = c->shape;                                                                    \
        const rg_march_options *march = c->march;                                                            \
        (void)march;                                                                                         \
        float *t = c->out.t;                                                                                 \
        for (const rg_ray *ray = c->rays, *end = ray + c->columns.count; ray < end; ray++) {                 \
            *t++ = expression;                                                                               \
        }                                                                                                    \
    }

#endif
