// The triangles of a glTF primitive, in its mesh's own coordinates.
#ifndef FORMATS_MESHES_GLTF_PRIMITIVE_H
#define FORMATS_MESHES_GLTF_PRIMITIVE_H

#include "accessor.h"

typedef struct morph_target {
    gltf_accessor displacements;
    double weight;
} morph_target;

typedef struct gltf_primitive {
    gltf_object object;
    size_t mode;
    gltf_accessor positions, indices; // The indices are empty if the positions are used in order.
    morph_target *targets;
    size_t target_count;
} gltf_primitive;

// From the JSON alone. Points and lines have none.
size_t count_triangles(gltf_object primitive);

// The morph targets take the "weights" of `weighted`, a node or a mesh. The caller closes the primitive.
gltf_primitive open_primitive(gltf_object object, gltf_object weighted);
void close_primitive(gltf_primitive *primitive);

// Fails if the corner's index is out of range.
bool read_corner_position(const gltf_primitive *primitive, size_t triangle, size_t corner,
                          double position[3]);

#endif
