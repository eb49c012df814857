// The instances of meshes in a glTF file's default scene, each with its transform to the world.
#ifndef FORMATS_MESHES_GLTF_NODES_H
#define FORMATS_MESHES_GLTF_NODES_H

#include "accessor.h"
#include "transform.h"

// A node with a mesh. It is one instance, or as many as EXT_mesh_gpu_instancing gives it.
typedef struct gltf_mesh_node {
    gltf_object node, mesh;
    gltf_transform to_world;
    size_t instance_count;
    gltf_accessor translations, rotations, scales; // Empty where the extension gives none.
} gltf_mesh_node;

// Depth first, in the file's order. The caller frees them.
gltf_mesh_node *list_mesh_nodes(gltf_document *document, size_t *count);

gltf_transform instance_to_world(const gltf_mesh_node *node, size_t instance);

#endif
