#include "mesh_file.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "meshes/ply_header.h"
#include "meshes/readers.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static mesh_reader *reader_for(const char *path) {
    static const struct {
        const char *extension;
        mesh_reader *read;
    } FORMATS[] = {{".obj", read_obj},
                   {".stl", read_stl},
                   {".ply", read_ply},
                   {".gltf", read_gltf},
                   {".glb", read_gltf}};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (has_extension(path, FORMATS[i].extension)) {
            return FORMATS[i].read;
        }
    }
    return nullptr;
}

bool is_mesh_file(const char *path) {
    return reader_for(path) != nullptr;
}

static bool read_file(const char *path, bool keeps_instances, rg_shape *shape, problem *why) {
    mesh_reader *read_format = reader_for(path);
    if (!read_format) {
        return FAIL(why, "%s: a mesh file ends in .obj, .stl, .ply, .gltf or .glb", path);
    }
    mesh_source source;
    rg_shape instances = {0};
    polygon_mesh polygons = {&source, .instances = keeps_instances ? &instances : nullptr};
    bool read = load_source(path, &source, why) && read_format(&polygons);
    free(source.bytes);
    source.bytes = nullptr;
    *shape = instances;
    read = read && (instances.kind != RG_NO_SHAPE || shape_from_polygons(&polygons, shape));
    free_polygon_mesh(&polygons);
    return read;
}

bool read_mesh(const char *path, rg_shape *shape, problem *why) {
    return read_file(path, false, shape, why);
}

bool read_mesh_scene(const char *path, rg_shape *shape, problem *why) {
    return read_file(path, true, shape, why);
}

char *mesh_file_name(const rg_mesh *mesh) {
    uint64_t hash = 0;
    for (size_t i = 0; i < 3 * mesh->arrays.triangle_count; i++) {
        rg_vec3 corner = without_negative_zeros(mesh->arrays.vertices[mesh->arrays.corners[i]]);
        hash = hash_of_bytes(hash, &corner, sizeof corner);
    }
    return formatted("mesh-%016" PRIx64 ".ply", hash);
}

static bool is_within_rounding(float a, float b) {
    return fabsf(a - b) <= 0x1p-21F * fabsf(a);
}

bool is_same_mesh_but_for_rounding(const rg_mesh *a, const rg_mesh *b) {
    bool same = a->arrays.triangle_count == b->arrays.triangle_count;
    for (size_t i = 0; i < 3 * a->arrays.triangle_count && same; i++) {
        rg_vec3 p = a->arrays.vertices[a->arrays.corners[i]];
        rg_vec3 q = b->arrays.vertices[b->arrays.corners[i]];
        same = is_within_rounding(p.x, q.x) && is_within_rounding(p.y, q.y) && is_within_rounding(p.z, q.z);
    }
    return same;
}

// Three floats or three indices, in little-endian order.
static void write_triple(FILE *file, const void *triple) {
    uint32_t words[3];
    memcpy(words, triple, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = htole32(words[i]);
    }
    fwrite(words, sizeof words, 1, file);
}

bool write_mesh(const char *path, const rg_mesh *mesh, problem *why) {
    const rg_mesh_arrays *arrays = &mesh->arrays;
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    fprintf(out.file,
            "ply\nformat binary_little_endian 1.0\ncomment " PLY_KEEP_VERTICES "\n"
            "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
            "element face %zu\nproperty list uchar uint vertex_indices\nend_header\n",
            arrays->vertex_count, arrays->triangle_count);
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        write_triple(out.file, &arrays->vertices[i]);
    }
    for (size_t i = 0; i < arrays->triangle_count; i++) {
        fputc(3, out.file);
        write_triple(out.file, &arrays->corners[3 * i]);
    }
    return finish_output(&out, why);
}
