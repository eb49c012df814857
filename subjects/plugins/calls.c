// Loading a plug-in's functions, and calling them as entry points.
#include "calls.h"

#include "formats/scene.h"
#include "subjects/device/device.h"
#include "symbols.h"

#include <dlfcn.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void store_full_hit(const call *c, size_t i, float t, const float normal[3], int entering) {
    t = miss_as_infinity(t, finite_end(c->rays[i].tmax));
    bool hit = status_of_t(t) == RG_HIT;
    store_hit(&c->out, i,
              (rg_hit){status_of_t(t), t, hit ? (rg_vec3){normal[0], normal[1], normal[2]} : (rg_vec3){0},
                       .entering = hit && entering});
}

void mark_misses(const raygauge_rays *rays, float *t) {
    const float *t_max = rays->t_max;
#pragma omp simd
    for (size_t i = 0; i < rays->count; i++) {
        t[i] = t[i] == t_max[i] ? INFINITY : t[i];
    }
}

void run_in_pieces(const call *c, void (*run_piece)(const call *, const raygauge_rays *, size_t at)) {
    enum { PIECE = 2048 };
    static const float ZEROS[PIECE];
    const rg_rays *all = &c->columns;
    if (c->has_finite_ends) {
        run_piece(c,
                  &(raygauge_rays){all->count, all->ox, all->oy, all->oz, all->dx, all->dy, all->dz,
                                   all->tmin, all->tmax, c->coherent},
                  0);
        return;
    }
    float t_max[PIECE];
    for (size_t at = 0; at < all->count; at += PIECE) {
        size_t count = all->count - at < PIECE ? all->count - at : PIECE;
        for (size_t i = 0; i < count && (all->tmax || at == 0); i++) {
            t_max[i] = all->tmax ? finite_end(all->tmax[at + i]) : FLT_MAX;
        }

        run_piece(c,
                  &(raygauge_rays){count, all->ox + at, all->oy + at, all->oz + at, all->dx + at,
                                   all->dy + at, all->dz + at, all->tmin ? all->tmin + at : ZEROS, t_max,
                                   c->coherent},
                  at);
    }
}

#define SHAPE_OF_CALL const float *n = c->shape->as.numbers
PLUGIN_SHAPES(DEFINE_ENTRY_POINTS)

#define ENTRY_ROW(kind, name, ...)                                                                           \
    [kind] = {[SINGLE_HIT] = name##_single_hit, [BATCH_T] = name##_batch_t, [SINGLE_T] = name##_single_t},
static entry_point *const ENTRY_POINTS[RG_KIND_COUNT][FORM_COUNT] = {PLUGIN_SHAPES(ENTRY_ROW)};

const char *const PLUGIN_SUFFIXES[FORM_COUNT] = {[SINGLE_HIT] = "full_hit",
                                                 [BATCH_T] = "hit_batch",
                                                 [SINGLE_T] = "hit",
                                                 [BATCH_ANY] = "any_hit_batch",
                                                 [SINGLE_ANY] = "any_hit"};

static entry_point *entry_point_for(rg_kind kind, form f) {
    return kind == RG_MESH ? MESH_ENTRY_POINTS[f] : ENTRY_POINTS[kind][f];
}

void define_plugin(subject *s, plugin *p) {
    s->plugin = p;
    define_mesh_building(s);
    snprintf(s->device, sizeof s->device, "%.255s", p->inventory.device);
    snprintf(s->device_options, sizeof s->device_options, "%s", p->on_device.options);
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind].has = HAS_NORMAL | HAS_ENTERING;
        for (form f = 0; f < FORM_COUNT; f++) {
            s->exact[kind].forms[f] = !p->inventory.has_form[kind][f] ? NULL
                                      : *p->on_device.path            ? device_entry_point((rg_kind)kind, f)
                                                                      : entry_point_for((rg_kind)kind, f);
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

bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

// By its own name if it still has one, since it may look for its libraries beside itself.
static void name_object(int file, char path[PATH_MAX]) {
    char by_number[64];
    snprintf(by_number, sizeof by_number, "/proc/self/fd/%d", file);
    if (!realpath(by_number, path)) {
        snprintf(path, PATH_MAX, "%s", by_number);
    }
}

bool load_plugin(plugin *p, problem *why) {
    if (*p->on_device.path) {
        fegetenv(&p->mode);
        return load_device_plugin(p, why);
    }
    char path[PATH_MAX];
    name_object(p->file, path);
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
            symbol wanted = function_symbol(kind, f);
            p->inventory.has_form[kind][f] =
                *wanted.name && find_function(library, wanted.name, &p->functions[kind][f]);
        }
    }
    find_function(library, "raygauge_mesh_build", &p->build_mesh);
    find_function(library, "raygauge_mesh_free", &p->free_mesh);
    const bool *of_meshes = p->inventory.has_form[RG_MESH];
    bool traces = of_meshes[SINGLE_HIT] || of_meshes[BATCH_T] || of_meshes[SINGLE_T];
    if (traces ? !p->build_mesh : p->build_mesh || of_meshes[BATCH_ANY] || of_meshes[SINGLE_ANY]) {
        return FAIL(
            why,
            "a mesh kernel needs raygauge_mesh_build, and raygauge_mesh_hit or another form that returns t");
    }
    p->inventory.has_restart = find_function(library, "raygauge_restart", &p->restart);
    find_function(library, "raygauge_value", &p->value);
    p->inventory.has_value = p->value != NULL;
    const float *box = dlsym(library, "raygauge_value_box");
    const char *quality = dlsym(library, "raygauge_value_quality");
    if ((box || quality) && !p->value) {
        return FAIL(why, "raygauge_value_box and raygauge_value_quality need a raygauge_value");
    }
    for (int i = 0; i < 6; i++) {
        p->inventory.value_box[i] = box ? box[i] : i < 3 ? -INFINITY : INFINITY;
    }
    snprintf(p->inventory.value_quality, sizeof p->inventory.value_quality, "%s", quality ? quality : "");
    const char *words = dlsym(library, "raygauge_conventions");
    snprintf(p->inventory.conventions, sizeof p->inventory.conventions, "%s", words ? words : "");
    return true;
}
