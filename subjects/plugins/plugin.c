#include "plugin.h"

#include "base/files.h"
#include "base/float_mode.h"
#include "base/hash.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool open_plugin_file(plugin *p, const char *path, problem *why) {
    p->file = open(path, O_RDONLY | O_CLOEXEC);
    return p->file >= 0 || FAIL(why, "%s: %s", path, strerror(errno));
}

bool add_to_fingerprint(plugin *p, const char *path, problem *why) {
    FILE *file = open_input(path, why);
    if (!file) {
        return false;
    }
    char piece[4096];
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0;) {
        p->fingerprint = hash_of_bytes(p->fingerprint, piece, got);
    }
    close_input(file);
    return true;
}

bool load_plugin(plugin *p, problem *why) {
    if (p->loaded) {
        return true;
    }
    fenv_t callers;
    fegetenv(&callers);
    bool loaded = p->back_end->load(p, why);
    int mode = floating_point_mode();
    fegetenv(&p->mode);
    fesetenv(&callers);
    p->inventory.flushes_subnormals = mode & FLUSHES_SUBNORMALS;
    if (mode & ~FLUSHES_SUBNORMALS) {
        return FAIL(why, "loading it changes the floating-point mode's rounding or traps");
    }
    return loaded;
}

void free_plugin(plugin *p) {
    if (p) {
        if (p->file >= 0) {
            close(p->file);
        }
        free(p->loaded);
        free(p);
    }
}

void *built_mesh(const subject *s, const rg_mesh *mesh) {
    plugin *p = s->plugin;
    if (p->mesh_serial != mesh->serial) {
        if (p->mesh_serial != 0) {
            s->free_mesh(s, p->mesh);
        }
        p->mesh = s->build_mesh(s, &mesh->arrays, 1);
        p->mesh_serial = mesh->serial;
    }
    return p->mesh;
}

bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != nullptr;
}

void store_full_hit(const call *c, size_t i, float t, const float normal[3], int entering) {
    t = miss_as_infinity(t, finite_end(c->rays[i].tmax));
    bool hit = status_of_t(t) == RG_HIT;
    store_hit(&c->out, i,
              (rg_hit){status_of_t(t), t, hit ? (rg_vec3){normal[0], normal[1], normal[2]} : (rg_vec3){0},
                       .entering = hit && entering});
}

void store_face_hit(const call *c, size_t i, float t, uint32_t face, const float uv[2]) {
    t = miss_as_infinity(t, finite_end(c->rays[i].tmax));
    rg_hit hit = {status_of_t(t), t};
    store_hit(&c->out, i,
              hit.status == RG_HIT
                  ? (rg_hit){RG_HIT, t, .primitive = face, .face = face, .u = uv[0], .v = uv[1]}
                  : hit);
}

const rg_node *transformed_leaf(const rg_shape *scene) {
    const rg_node *root = scene->kind == RG_COMPOSITION ? &scene->as.composition->root : nullptr;
    return root && root->operation == RG_TRANSFORM && root->parts->operation == RG_LEAF ? root->parts
                                                                                        : nullptr;
}
