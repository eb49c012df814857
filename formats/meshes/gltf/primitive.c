#include "primitive.h"

#include "base/memory.h"
#include "formats/meshes/polygon_mesh.h"

#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

static size_t mode_of(gltf_object primitive) {
    size_t mode = gltf_size_or(primitive, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN) {
        gltf_fail(primitive, "%zu is not a \"mode\" of glTF 2", mode);
    }
    return mode;
}

size_t count_triangles(gltf_object primitive) {
    size_t mode = mode_of(primitive);
    gltf_object attributes = gltf_child(primitive, "attributes");
    if (!attributes.json) {
        gltf_fail(primitive, "a primitive has no \"attributes\"");
    }
    // The specification has a primitive with no positions passed over.
    if (mode < TRIANGLES || !gltf_has(attributes, "POSITION")) {
        return 0;
    }
    gltf_object corners = gltf_has(primitive, "indices") ? gltf_follow(primitive, "indices", "accessors")
                                                         : gltf_follow(attributes, "POSITION", "accessors");
    size_t count = gltf_size(corners, "count");
    if (mode != TRIANGLES) {
        return count < 3 ? 0 : count - 2;
    }
    if (count % 3 != 0) {
        gltf_fail(primitive, "a primitive of triangles has %zu corners, which is not a multiple of 3", count);
    }
    return count / 3;
}

// An accessor with no data means zeros, but in a primitive it is the mark of compression such as Draco's.
static gltf_accessor open_stored(gltf_object primitive, gltf_object owner, const char *key,
                                 size_t components) {
    gltf_accessor accessor = open_accessor(owner, key, components);
    if (!accessor.values.start && accessor.sparse_count == 0) {
        gltf_fail_for_lack(primitive, "data for a primitive's vertices or indices");
    }
    return accessor;
}

static void open_targets(gltf_primitive *primitive, gltf_object weighted) {
    size_t count = gltf_length(primitive->object, "targets");
    if (count == 0) {
        return;
    }
    double *weights = zeroed(count, sizeof *weights);
    gltf_numbers(weighted, "weights", weights, count);
    primitive->targets = zeroed(count, sizeof *primitive->targets);
    for (size_t i = 0; i < count; i++) {
        gltf_object target = gltf_child_at(primitive->object, "targets", i);
        if (weights[i] == 0 || !gltf_has(target, "POSITION")) {
            continue;
        }
        gltf_accessor displacements = open_accessor(target, "POSITION", 3);
        if (displacements.count != primitive->positions.count) {
            gltf_fail(target, "a morph target must have as many positions as its primitive");
        }
        primitive->targets[primitive->target_count++] = (morph_target){displacements, weights[i]};
    }
    free(weights);
}

gltf_primitive open_primitive(gltf_object object, gltf_object weighted) {
    gltf_primitive primitive = {object, mode_of(object)};
    primitive.positions = open_stored(object, gltf_child(object, "attributes"), "POSITION", 3);
    if (gltf_has(object, "indices")) {
        primitive.indices = open_stored(object, object, "indices", 1);
        if (primitive.indices.values.type.kind != UNSIGNED_INTEGER || primitive.indices.normalized) {
            gltf_fail(object, "a primitive's indices must be unsigned integers");
        }
    }
    open_targets(&primitive, weighted);
    return primitive;
}

void close_primitive(gltf_primitive *primitive) {
    free(primitive->targets);
}

static size_t place_of_corner(size_t mode, size_t triangle, size_t corner) {
    switch (mode) {
    case TRIANGLE_STRIP:
        return place_in_strip(triangle, corner);
    case TRIANGLE_FAN:
        return corner == 0 ? 0 : triangle + corner;
    default:
        return 3 * triangle + corner;
    }
}

bool read_corner_position(const gltf_primitive *primitive, size_t triangle, size_t corner,
                          double position[3]) {
    size_t vertex = place_of_corner(primitive->mode, triangle, corner);
    if (primitive->indices.count > 0) {
        double index = 0;
        read_accessor(&primitive->indices, vertex, &index);
        vertex = (size_t)index;
    }
    if (vertex >= primitive->positions.count) {
        gltf_fail(primitive->object, "the vertex index %zu is out of range: there are %zu vertices", vertex,
                  primitive->positions.count);
        return false;
    }
    read_accessor(&primitive->positions, vertex, position);
    for (size_t i = 0; i < primitive->target_count; i++) {
        double displacement[3] = {0};
        read_accessor(&primitive->targets[i].displacements, vertex, displacement);
        for (size_t axis = 0; axis < 3; axis++) {
            position[axis] += primitive->targets[i].weight * displacement[axis];
        }
    }
    return true;
}
