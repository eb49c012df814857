#include "subject.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "device/device.h"
#include "plugins/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const METHOD_NAMES[METHOD_COUNT] = {"exact", "march", "march-plain", "raster"};
const char *const FORM_NAMES[FORM_COUNT] = {"batch hit", "single hit",    "batch t",
                                            "single t",  "batch any-hit", "single any-hit"};

typedef struct named_kernel {
    const char *name;
    void (*define)(subject *);
    const char *package; // A peer is a plug-in that was built if this was installed.
} named_kernel;

static const named_kernel KERNELS[] = {
    {"builtin", define_builtin, NULL}, {"textbook", define_textbook, NULL},
    {"embree", NULL, "libembree-dev"}, {"embree-robust", NULL, "libembree-dev"},
    {"glm", NULL, "libglm-dev"},       {"graphene", NULL, "libgraphene-1.0-dev"},
    {"ode", NULL, "libode-dev"},
};

rg_march_options with_method(rg_march_options options, method how) {
    options.method = how == METHOD_MARCH ? RG_MARCH : how == METHOD_MARCH_PLAIN ? RG_MARCH_PLAIN : RG_EXACT;
    return options;
}

static bool gives_t(const routine *r) {
    return r->forms[BATCH_HIT] || r->forms[SINGLE_HIT] || r->forms[BATCH_T] || r->forms[SINGLE_T];
}

bool is_marched(const subject *s, method how, rg_kind kind) {
    if (how == METHOD_RASTER) {
        return !rg_has_exact_method(kind);
    }
    return is_march(how) ||
           (!gives_t(&s->exact[kind]) && gives_t(&s->marched[kind]) && kind != RG_COMPOSITION);
}

const routine *find_routine(const subject *s, method how, rg_kind kind) {
    const routine *found = is_marched(s, how, kind) ? &s->marched[kind] : &s->exact[kind];
    found = how == METHOD_RASTER ? &s->rastered[kind] : found;
    return gives_t(found) ? found : NULL;
}

// Peers lie beside the program in a build folder, or under lib once it is installed. NULL if this one was not
// built.
static char *peer_path(const char *name) {
    static const char *const FOLDERS[] = {"peers", "../lib/raygauge/peers"};
    char *program = realpath("/proc/self/exe", NULL);
    char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && program && !path; i++) {
        path = formatted("%.*s%s/%s.so", (int)(basename(program) - program), program, FOLDERS[i], name);
        if (access(path, F_OK) != 0) {
            free(path);
            path = NULL;
        }
    }
    free(program);
    return path;
}

const char *const *kernel_names(void) {
    static const char *names[COUNT_OF(KERNELS) + 1];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        char *path = KERNELS[i].define ? NULL : peer_path(KERNELS[i].name);
        if (KERNELS[i].define || path) {
            names[count++] = KERNELS[i].name;
        }
        free(path);
    }
    return names;
}

bool declare_for(subject *s, const char *words, problem *why) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        if (!declare_conventions(&s->exact[kind].conventions, kind, words, why)) {
            return false;
        }
    }
    return true;
}

static bool has_any_function(const subject *s) {
    bool any = false;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        any |= find_routine(s, METHOD_EXACT, kind) != NULL;
    }
    return any;
}

static bool open_plugin(subject *s, const char *path, const compilation *how, problem *why) {
    plugin *p = s->plugin = zeroed(1, sizeof *p);
    s->flags = how->flags && is_c_or_cpp(path) ? formatted("%s", how->flags) : NULL;
    if (!build_plugin(p, path, how, why)) {
        return false;
    }
    problem cause;
    host *h = start_host(p, &p->inventory, &cause);
    bool loaded = h != NULL;
    stop_host(h);
    define_plugin(s, p);
    loaded = loaded && (!p->inventory.has_value || define_value(s, p, &cause)) &&
             declare_for(s, p->inventory.conventions, &cause) &&
             (has_any_function(s) ||
              FAIL(&cause,
                   "it exports none of the functions of <raygauge/plugin.h>, such as raygauge_sphere_hit"));
    return loaded || FAIL(why, "%s: %s", path, cause.text);
}

static bool ends_in_one_of(const char *name, const char *const *extensions) {
    const char *extension = strrchr(name, '.');
    bool found = false;
    for (; extension && *extensions; extensions++) {
        found |= strcmp(extension, *extensions) == 0;
    }
    return found;
}

bool is_c_or_cpp(const char *path) {
    return ends_in_one_of(path, (const char *[]){".c", ".cpp", ".cc", ".cxx", NULL});
}

static bool is_kernel_file(const char *name) {
    return is_c_or_cpp(name) || ends_in_one_of(name, (const char *[]){".cl", ".so", NULL});
}

static bool open_named(subject *s, const char *name, problem *why) {
    char known[256] = "";
    for (const named_kernel *k = KERNELS; k < KERNELS + COUNT_OF(KERNELS); k++) {
        append_text(known, sizeof known, "%s, ", k->name);
        if (strcmp(name, k->name) != 0) {
            continue;
        }
        if (k->define) {
            k->define(s);
            return true;
        }
        char *path = peer_path(name);
        bool opened =
            path ? open_plugin(s, path, &(compilation){0}, why)
                 : FAIL(why, "the peer %s was not built: install %s and build again", name, k->package);
        free(path);
        return opened;
    }
    return FAIL(why, "unknown kernel \"%s\"; the kernels are %sopencl, or a .c, .cpp, .cl or .so file", name,
                known);
}

static bool define_subject(subject *s, const char *name, const compilation *how, problem *why) {
    bool is_opencl = strcmp(name, "opencl") == 0;
    if ((is_opencl || has_extension(name, ".cl")) && how->flags &&
        strlen(how->flags) >= sizeof s->device_options) {
        return FAIL(why, "OpenCL options may be at most %zu characters long", sizeof s->device_options - 1);
    }
    if (is_kernel_file(name)) {
        return open_plugin(s, name, how, why);
    }
    return is_opencl ? define_opencl(s, how->flags, why) : open_named(s, name, why);
}

subject *open_subject(const char *name, const compilation *how, problem *why) {
    subject *s = zeroed(1, sizeof *s);
    s->name = file_stem(name);
    bool opened = define_subject(s, name, how ? how : &(compilation){0}, why);
    if (!opened) {
        close_subject(s);
        return NULL;
    }
    return s;
}

void close_subject(subject *s) {
    if (s) {
        if (s->plugin && s->plugin->file >= 0) {
            close(s->plugin->file);
        }
        rg_free_shape(&s->own_shape);
        free(s->flags);
        free(s->plugin);
        free(s->name);
        free(s);
    }
}
