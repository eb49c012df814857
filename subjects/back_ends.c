#include "back_ends.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "compiled/compiled.h"
#include "device/device.h"
#include "plugins/host.h"
#include "plugins/values.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool open_builtin(subject *s, const compilation *how, problem *why) {
    (void)how, (void)why;
    define_builtin(s);
    return true;
}

static bool open_textbook(subject *s, const compilation *how, problem *why) {
    (void)how, (void)why;
    define_textbook(s);
    return true;
}

static bool is_shared_object(const char *path) {
    return has_extension(path, ".so");
}

static bool is_opencl_source(const char *path) {
    return has_extension(path, ".cl");
}

static const back_end BACK_ENDS[] = {
    {"builtin", .define = open_builtin},
    {"textbook", .define = open_textbook},
    {"opencl", .define = define_opencl, .needs_device = true},
    {".c, .cpp", .takes_file = is_c_or_cpp, compile_plugin, load_object, define_object, .load_seconds = 20},
    {".cl", .takes_file = is_opencl_source, take_device_source, load_on_device, define_on_device,
     .load_seconds = 300, .needs_device = true},
    {".so", .takes_file = is_shared_object, take_object, load_object, define_object, .load_seconds = 20},
};

// A peer is a shared object that was built if its package was installed.
static const struct {
    const char *name, *package;
} PEERS[] = {{"embree", "libembree-dev"},
             {"embree-robust", "libembree-dev"},
             {"glm", "libglm-dev"},
             {"graphene", "libgraphene-1.0-dev"},
             {"ode", "libode-dev"}};

const back_end *find_back_end(const char *name) {
    for (const back_end *b = BACK_ENDS; b < BACK_ENDS + COUNT_OF(BACK_ENDS); b++) {
        if (strcmp(name, b->name) == 0) {
            return b;
        }
    }
    return nullptr;
}

// Peers lie beside the program in a build folder, or under lib once it is installed. null if this one was not
// built.
static char *peer_path(const char *name) {
    static const char *const FOLDERS[] = {"peers", "../lib/raygauge/peers"};
    char *program = realpath("/proc/self/exe", nullptr);
    char *path = nullptr;
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && program && !path; i++) {
        path = formatted("%.*s%s/%s.so", (int)(basename(program) - program), program, FOLDERS[i], name);
        if (access(path, F_OK) != 0) {
            free(path);
            path = nullptr;
        }
    }
    free(program);
    return path;
}

const char *const *kernel_names(void) {
    static const char *names[COUNT_OF(BACK_ENDS) + COUNT_OF(PEERS) + 1];
    size_t count = 0;
    for (const back_end *b = BACK_ENDS; b < BACK_ENDS + COUNT_OF(BACK_ENDS); b++) {
        if (b->define && !b->needs_device) {
            names[count++] = b->name;
        }
    }
    for (size_t i = 0; i < COUNT_OF(PEERS); i++) {
        char *path = peer_path(PEERS[i].name);
        if (path) {
            names[count++] = PEERS[i].name;
        }
        free(path);
    }
    return names;
}

static bool has_any_function(const subject *s) {
    bool any = false;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        any |= find_routine(s, METHOD_EXACT, kind) != nullptr;
    }
    return any;
}

// It is first loaded in another process, to find out what it has.
static bool open_plugin(subject *s, const back_end *b, const char *path, const compilation *how,
                        problem *why) {
    plugin *p = s->plugin = zeroed(1, sizeof *p);
    *p = (plugin){b, .file = -1};
    s->flags = how->flags && is_c_or_cpp(path) ? formatted("%s", how->flags) : nullptr;
    if (!b->prepare(p, path, how, why)) {
        return false;
    }
    problem cause;
    host *h = start_host(p, &p->inventory, &cause);
    bool loaded = h != nullptr;
    stop_host(h);
    b->define_routines(s);
    loaded = loaded && (!p->inventory.has_value || define_value(s, &cause)) &&
             declare_for(s, p->inventory.conventions, &cause) &&
             (has_any_function(s) ||
              FAIL(&cause,
                   "it exports none of the functions of <raygauge/plugin.h>, such as raygauge_sphere_hit"));
    return loaded || FAIL(why, "%s: %s", path, cause.text);
}

static bool open_peer(subject *s, const char *name, const char *package, problem *why) {
    char *path = peer_path(name);
    if (!path) {
        return FAIL(why, "the peer %s was not built: install %s and build again", name, package);
    }
    bool opened = open_plugin(s, find_back_end(".so"), path, &(compilation){0}, why);
    free(path);
    return opened;
}

static bool refuse_unknown(const char *name, problem *why) {
    char names[256] = "";
    char files[256] = "";
    for (const back_end *b = BACK_ENDS; b < BACK_ENDS + COUNT_OF(BACK_ENDS); b++) {
        char *list = b->define ? names : files;
        append_text(list, sizeof names, "%s%s", *list ? ", " : "", b->name);
    }
    for (size_t i = 0; i < COUNT_OF(PEERS); i++) {
        append_text(names, sizeof names, ", %s", PEERS[i].name);
    }
    return FAIL(why, "unknown kernel \"%s\"; the kernels are %s, or a file that ends in %s", name, names,
                files);
}

static bool define_subject(subject *s, const char *name, const compilation *how, problem *why) {
    for (const back_end *b = BACK_ENDS; b < BACK_ENDS + COUNT_OF(BACK_ENDS); b++) {
        if (b->define ? strcmp(name, b->name) != 0 : !b->takes_file(name)) {
            continue;
        }
        if (b->needs_device && how->flags && strlen(how->flags) >= sizeof s->device_options) {
            return FAIL(why, "OpenCL options may be at most %zu characters long",
                        sizeof s->device_options - 1);
        }
        return b->define ? b->define(s, how, why) : open_plugin(s, b, name, how, why);
    }
    for (size_t i = 0; i < COUNT_OF(PEERS); i++) {
        if (strcmp(name, PEERS[i].name) == 0) {
            return open_peer(s, name, PEERS[i].package, why);
        }
    }
    return refuse_unknown(name, why);
}

subject *open_subject(const char *name, const compilation *how, problem *why) {
    subject *s = zeroed(1, sizeof *s);
    s->name = file_stem(name);
    bool opened = define_subject(s, name, how ? how : &(compilation){0}, why);
    if (!opened) {
        close_subject(s);
        return nullptr;
    }
    return s;
}

void close_subject(subject *s) {
    if (s) {
        free_plugin(s->plugin);
        rg_free_shape(&s->own_shape);
        free(s->flags);
        free(s->name);
        free(s);
    }
}
