// A glTF accessor: an array of scalars or vectors in a buffer, some of which may be replaced from another.
#ifndef FORMATS_MESHES_GLTF_ACCESSOR_H
#define FORMATS_MESHES_GLTF_ACCESSOR_H

#include "formats/meshes/binary.h"
#include "members.h"

typedef struct gltf_array {
    const char *start;
    size_t stride;
    number_type type;
} gltf_array;

typedef struct gltf_accessor {
    size_t count, components;
    bool normalized;
    gltf_array values; // With no start, they are zeros.
    size_t sparse_count;
    gltf_array sparse_indices, sparse_values;
} gltf_accessor;

// The accessor that a member gives the index of, checked to lie inside its buffers. It is empty on failure.
gltf_accessor open_accessor(gltf_object owner, const char *key, size_t components);

// The index is less than the accessor's count.
void read_accessor(const gltf_accessor *accessor, size_t index, double *components);

#endif
