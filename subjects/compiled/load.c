// Finding a shared object's functions.
#include "base/memory.h"
#include "calls.h"
#include "compiled.h"
#include "subjects/plugins/symbols.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// By its own name if it still has one, since it may look for its libraries beside itself.
static void name_object(int file, char path[PATH_MAX]) {
    char by_number[64];
    snprintf(by_number, sizeof by_number, "/proc/self/fd/%d", file);
    if (!realpath(by_number, path)) {
        snprintf(path, PATH_MAX, "%s", by_number);
    }
}

static bool find_queries(plugin *p, void *library, problem *why) {
    object_functions *found = p->loaded;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            symbol wanted = function_symbol(kind, f);
            p->inventory.has_form[kind][f] =
                *wanted.name && find_function(library, wanted.name, &found->forms[kind][f]);
            wanted = transformed_symbol(kind, f);
            if (*wanted.name && find_function(library, wanted.name, &found->transformed[kind][f])) {
                p->inventory.transformed_kinds[f] |= 1U << kind;
            }
        }
    }
    p->inventory.has_restart = find_function(library, "raygauge_restart", &p->restart);
    find_function(library, "raygauge_mesh_free", &found->free_mesh);
    bool builds = find_function(library, "raygauge_mesh_build", &found->build_mesh);
    const bool *of_meshes = p->inventory.has_form[RG_MESH];
    const unsigned *transformed = p->inventory.transformed_kinds;
    if (transformed[SINGLE_HIT] && transformed[SINGLE_T] &&
        transformed[SINGLE_HIT] != transformed[SINGLE_T]) {
        return FAIL(why, "its raygauge_transformed_ functions must have the same forms for every shape");
    }
    bool traces = of_meshes[SINGLE_HIT] || of_meshes[FACE_HIT] || of_meshes[BATCH_T] || of_meshes[SINGLE_T] ||
                  ((transformed[SINGLE_HIT] | transformed[SINGLE_T]) >> RG_MESH & 1);
    bool occludes = of_meshes[BATCH_ANY] || of_meshes[SINGLE_ANY];
    return (builds == traces && (traces || !occludes)) ||
           FAIL(
               why,
               "a mesh kernel needs raygauge_mesh_build, and raygauge_mesh_hit or another form that returns t");
}

static bool find_value(plugin *p, void *library, problem *why) {
    static const float EVERYWHERE[] = {-INFINITY, -INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY};
    inventory *found = &p->inventory;
    found->has_value = find_function(library, "raygauge_value", &p->value);
    const float *box = dlsym(library, "raygauge_value_box");
    const char *quality = dlsym(library, "raygauge_value_quality");
    memcpy(found->value_box, box ? box : EVERYWHERE, sizeof found->value_box);
    snprintf(found->value_quality, sizeof found->value_quality, "%s", quality ? quality : "");
    if (found->has_value && (found->transformed_kinds[SINGLE_HIT] || found->transformed_kinds[SINGLE_T])) {
        return FAIL(why, "raygauge_value and the raygauge_transformed_ functions need a file each");
    }
    return found->has_value || (!box && !quality) ||
           FAIL(why, "raygauge_value_box and raygauge_value_quality need a raygauge_value");
}

bool load_object(plugin *p, problem *why) {
    char path[PATH_MAX];
    name_object(p->file, path);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        return FAIL(why, "%s", strncmp(cause, path, strlen(path)) == 0 ? cause + strlen(path) + 2 : cause);
    }
    p->loaded = zeroed(1, sizeof(object_functions));
    const char *words = dlsym(library, "raygauge_conventions");
    snprintf(p->inventory.conventions, sizeof p->inventory.conventions, "%s", words ? words : "");
    return find_queries(p, library, why) && find_value(p, library, why);
}
