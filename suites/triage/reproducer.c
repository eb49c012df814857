#include "reproducer.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "c_test.h"
#include "formats/ray_files.h"
#include "formats/scene.h"

#include <stdlib.h>

static void write_scene(FILE *file, const verify_config *e, const finding *f) {
    (void)e;
    char *text = scene_text(&f->shape);
    fprintf(file, "%s\n", text);
    free(text);
}

static void write_rays(FILE *file, const verify_config *e, const finding *f) {
    (void)e;
    write_ray_header(file);
    write_ray(file, &f->ray, false);
}

static bool write_part(const char *stem, const char *extension,
                       void (*write)(FILE *, const verify_config *, const finding *), const verify_config *e,
                       const finding *f, problem *why) {
    char *path = formatted("%s.%s", stem, extension);
    output out;
    bool opened = open_output(&out, path, why);
    free(path);
    if (opened) {
        write(out.file, e, f);
    }
    return opened && finish_output(&out, why);
}

// Named for its numbers, a case that is found again replaces only itself.
static unsigned hash_of_case(const finding *f) {
    // Names stay as they are for as long as a shape has no more numbers than this.
    enum { LEAST_NUMBERS = 9 };
    uint32_t shape[RG_MAX_NUMBERS] = {0};
    int count = shape_number_count(f->shape.kind);
    memcpy(shape, f->shape.as.numbers, (size_t)count * sizeof(float));
    if (count == 0) {
        char *scene = scene_text(&f->shape);
        shape[0] = (uint32_t)hash_of_bytes(0, scene, strlen(scene));
        free(scene);
    }
    uint32_t ray[sizeof f->ray / sizeof(uint32_t)];
    memcpy(ray, &f->ray, sizeof ray);
    uint64_t hash = 0;
    for (int i = 0; i < count || i < LEAST_NUMBERS; i++) {
        hash = mixed_in(hash, shape[i]);
    }
    for (size_t i = 0; i < COUNT_OF(ray); i++) {
        hash = mixed_in(hash, ray[i]);
    }
    return (unsigned)hash;
}

// The scene goes last: a corpus is read from its scenes.
static bool write_replay(const char *folder, const char *stem, const verify_config *e, const finding *f,
                         problem *why) {
    return write_meshes_of(&f->shape, folder, why) && write_part(stem, "csv", write_rays, e, f, why) &&
           write_part(stem, "json", write_scene, e, f, why);
}

char *write_reproducer(const verify_config *e, const finding *f, const char *folder, problem *why) {
    char *stem = formatted("%s/%s-%s-%08x", folder, shape_name(f->shape.kind), fault_name(f->verdict.fault),
                           hash_of_case(f));
    bool is_leak = f->mesh.face_count > 0;
    bool written = make_folders(folder, why) &&
                   (!has_c_test(e, f) || write_part(stem, "c", write_c_test, e, f, why)) &&
                   (is_leak || write_replay(folder, stem, e, f, why));
    if (!written) {
        free(stem);
        return nullptr;
    }
    return stem;
}
