// A user's kernel or a peer: a file with the functions of <raygauge/plugin.h>, in whatever language.
#ifndef SUBJECTS_PLUGINS_PLUGIN_H
#define SUBJECTS_PLUGINS_PLUGIN_H

#include "subjects/compilation.h"
#include "subjects/subject.h"

#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <time.h>

// A way of running kernels. The table of them is in back_ends.c.
typedef struct back_end {
    const char *name; // Of its one kernel, or the endings of its files.
    // For a kernel of ours, this fills in a zeroed subject. The rest is for plug-ins.
    bool (*define)(subject *, const compilation *, problem *why);
    bool (*takes_file)(const char *path);
    // Sets the plug-in's file, source and fingerprint, and runs none of its code.
    bool (*prepare)(plugin *, const char *path, const compilation *, problem *why);
    // Loads it into this process, and fills in its inventory and all that follows that.
    bool (*load)(plugin *, problem *why);
    // Gives the subject an entry point for each function in its plug-in's inventory.
    void (*define_routines)(subject *);
    int load_seconds; // After which loading has hung.
    bool needs_device;
} back_end;

// What loading it finds. This is plain data, so that another process can report it.
typedef struct inventory {
    bool has_form[RG_KIND_COUNT][FORM_COUNT];
    unsigned transformed_kinds[FORM_COUNT]; // As bits.
    char conventions[512];
    bool has_value, has_restart;
    float value_box[6];
    char value_quality[16];
    bool flushes_subnormals; // Loading turned that on, as linking with -ffast-math does.
    char device[256];
} inventory;

// For a back end that compiles as it loads.
typedef struct plugin_source {
    char path[PATH_MAX], options[1024];
    struct timespec taken_at;
} plugin_source;

struct plugin {
    const back_end *back_end;
    int file; // Open on what is to be loaded, which may have no name left.
    plugin_source source;
    uint64_t fingerprint; // Of the source and flags, or of the object as given.
    inventory inventory;
    // Set only in a process that has loaded it:
    void *loaded; // The back end's own, in one allocation.
    void (*restart)(float origin[3], const float direction[3], float t, float *t_min);
    float (*value)(const float point[3]);
    void *mesh;           // The last that was built,
    uint64_t mesh_serial; // and from which; or 0.
    fenv_t mode;          // The floating-point mode that loading left, in which the kernel runs.
};

bool open_plugin_file(plugin *p, const char *path, problem *why);
bool add_to_fingerprint(plugin *p, const char *path, problem *why);

// Loads it into this process, once. The process's floating-point mode is left as it was.
bool load_plugin(plugin *p, problem *why);
void free_plugin(plugin *p);

// What the plug-in made of the mesh. It is built again only when the mesh changes.
void *built_mesh(const subject *s, const rg_mesh *mesh);

// Stores the address in a function pointer of any type. Returns whether there is one.
bool find_function(void *library, const char *name, void *function);

static inline const float *numbers_of(const rg_ray *ray) {
    return (const float *)ray;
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

void store_full_hit(const call *c, size_t i, float t, const float normal[3], int entering);
void store_face_hit(const call *c, size_t i, float t, uint32_t face, const float uv[2]);

// The leaf of a scene that is one shape under one matrix, which is all that a plug-in takes of compositions.
// Null for any other.
const rg_node *transformed_leaf(const rg_shape *scene);

#endif
