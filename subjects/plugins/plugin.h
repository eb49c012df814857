// A user's kernel or a peer: a shared object, or an OpenCL source, with the functions of <raygauge/plugin.h>.
#ifndef SUBJECTS_PLUGIN_H
#define SUBJECTS_PLUGIN_H

#include "subjects/subject.h"

#include <fenv.h>
#include <limits.h>

// What loading it finds. This is plain data, so that another process can report it.
typedef struct inventory {
    bool has_form[RG_KIND_COUNT][FORM_COUNT];
    char conventions[512];
    bool has_value, has_restart;
    float value_box[6];
    char value_quality[16];
    bool flushes_subnormals; // Loading turned that on, as linking with -ffast-math does.
    char device[256];
} inventory;

typedef struct device_source {
    char path[PATH_MAX]; // "" for a shared object.
    char options[1024];
    bool is_loaded;
} device_source;

typedef void plugin_function(void);

struct plugin {
    int file; // Open on the shared object, which may have no name left. dlopen knows it by this number.
    uint64_t fingerprint; // Of the source and flags, or of the object as given.
    inventory inventory;
    device_source on_device;
    // Set only in a process that has loaded it:
    plugin_function *functions[RG_KIND_COUNT][FORM_COUNT];
    void *kernels[RG_KIND_COUNT][FORM_COUNT]; // On a device.
    void (*restart)(float origin[3], const float direction[3], float t, float *t_min);
    float (*value)(const float point[3]);
    void *(*build_mesh)(const float *, size_t, const uint32_t *, size_t);
    void (*free_mesh)(void *);
    void *mesh;           // The last that was built,
    uint64_t mesh_serial; // and from which; or 0.
    fenv_t mode;          // The floating-point mode that loading left, in which the kernel runs.
};

// Compiles a source file with $CC or $CXX and the flags, or takes a shared object or an OpenCL source as it
// is.
bool build_plugin(plugin *p, const char *path, const compilation *how, problem *why);

// Loads it into this process, whose floating-point mode is left as it was.
bool load_plugin(plugin *p, problem *why);

// Gives the subject an entry point for each function in the inventory.
void define_plugin(subject *s, plugin *p);

// Gives the subject its own shape, for a plug-in that has a value function.
bool define_value(subject *s, plugin *p, problem *why);

// What the plug-in made of the mesh. It is built again only when the mesh changes.
void *built_mesh(const subject *s, const rg_mesh *mesh);

// Stores the address in a function pointer of any type. Returns whether there is one.
bool find_function(void *library, const char *name, void *function);

// What follows raygauge_SHAPE_ in the name of each form that a plug-in can have.
extern const char *const PLUGIN_SUFFIXES[FORM_COUNT];

// A number that differs between floating-point modes: rounding, subnormals and traps.
int floating_point_mode(void);

#endif
