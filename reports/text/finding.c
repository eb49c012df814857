#include "finding.h"

#include "base/text.h"
#include "formats/mesh_file.h"
#include "formats/ray_files.h"
#include "formats/scene.h"

#include <inttypes.h>
#include <stdlib.h>

void write_hit_line(FILE *file, const char *label, const answer *given) {
    const rg_hit *hit = &given->hit;
    fprintf(file, "  %-7s%s", label, status_name(hit->status));
    if (hit->status == RG_HIT || hit->status == RG_UNRESOLVED) {
        fprintf(file, ", t = %.9g (%a)", hit->t, hit->t);
    }
    if (hit->status == RG_HIT && (given->has & HAS_NORMAL)) {
        fprintf(file, ", normal (%.9g, %.9g, %.9g)", hit->normal.x, hit->normal.y, hit->normal.z);
    }
    if (hit->status == RG_HIT && (given->has & HAS_BARYCENTRICS)) {
        fprintf(file, ", u = %.9g, v = %.9g", hit->u, hit->v);
    }
    if (hit->status == RG_HIT && (given->has & HAS_FACE)) {
        fprintf(file, ", face %" PRIu32, hit->face);
    }
    if (hit->status == RG_HIT && (given->has & HAS_ENTERING)) {
        fputs(hit->entering ? ", entering" : ", leaving", file);
    }
    fputc('\n', file);
}

void write_scene_line(FILE *file, const char *label, const rg_shape *shape) {
    char *scene = scene_text(shape);
    fprintf(file, "  %-7s%s\n", label, scene);
    free(scene);
}

static bool is_short_scene(const rg_shape *shape) {
    enum { MOST_PRIMITIVES = 16 };
    if (shape->kind == RG_COMPOSITION) {
        return shape->as.composition && shape->as.composition->primitive_count <= MOST_PRIMITIVES;
    }
    return rg_is_simple(shape->kind);
}

// One that was read from a file has neither its mesh nor its composition.
static bool has_true_hit(const rg_shape *shape) {
    if (shape->kind == RG_COMPOSITION) {
        return shape->as.composition && shape->as.composition->root.operation != RG_CUSTOM;
    }
    return rg_is_simple(shape->kind) || shape->as.mesh;
}

void write_finding(FILE *file, const finding *f) {
    for (int face = 0; face < f->mesh.face_count; face++) {
        rg_shape triangle = face_of(&f->mesh, face);
        write_scene_line(file, "face", &triangle);
    }
    if (f->mesh.face_count == 0 && is_short_scene(&f->shape)) {
        write_scene_line(file, "scene", &f->shape);
    }
    if (f->shape.kind == RG_MESH && (f->shape.as.mesh || *f->mesh_file)) {
        char *name = f->shape.as.mesh ? mesh_file_name(f->shape.as.mesh) : formatted("%s", f->mesh_file);
        fprintf(file, "  mesh   %s\n", name);
        free(name);
    }
    fputs("  ray    ", file);
    write_ray(file, &f->ray, true);
    fputs("    or   ", file);
    write_ray(file, &f->ray, false);
    bool has_answer = f->verdict.fault <= FAULT_LEAK || f->verdict.fault == FAULT_BARYCENTRICS;
    if (has_answer && f->mesh.face_count == 0) {
        write_hit_line(file, "got", &f->given);
        if (has_true_hit(&f->shape)) {
            write_hit_line(file, "true",
                           &(answer){true_hit(nullptr, &f->shape, &f->ray),
                                     HAS_RG_HIT | (f->given.has & HAS_PLACE_ON_FACE)});
        }
        if (f->verdict.fault == FAULT_CONVENTION) {
            fputs("         but the declared convention overrides that for this ray\n", file);
        }
        fprintf(file, "  error  %.4g against a limit of %g\n", f->verdict.error, ERROR_LIMIT);
    }
    if (*f->detail) {
        fprintf(file, "  how    %s\n", f->detail);
    }
}
