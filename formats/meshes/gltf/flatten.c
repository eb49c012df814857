// glTF 2 as one mesh: every instance in the default scene, moved to its place in the world.
#include "base/memory.h"
#include "document.h"
#include "formats/meshes/readers.h"
#include "nodes.h"
#include "primitive.h"

#include <stdlib.h>

// Faces are numbered through the file's meshes, so the instances of one share their numbers. Returns the
// number of each mesh's first face, and then the count of all.
static size_t *number_faces(gltf_object root) {
    size_t mesh_count = gltf_length(root, "meshes");
    size_t *first_faces = zeroed(mesh_count + 1, sizeof *first_faces);
    for (size_t m = 0; m < mesh_count; m++) {
        gltf_object mesh = gltf_child_at(root, "meshes", m);
        first_faces[m + 1] = first_faces[m];
        for (size_t i = 0; i < gltf_length(mesh, "primitives"); i++) {
            first_faces[m + 1] += count_triangles(gltf_child_at(mesh, "primitives", i));
        }
    }
    if (first_faces[mesh_count] > UINT32_MAX) {
        gltf_fail(root, "it has too many faces to number; a mesh may have at most 100,000,000 triangles");
    }
    return first_faces;
}

static bool add_triangle(polygon_mesh *flat, const gltf_primitive *primitive, size_t triangle,
                         const gltf_transform *to_world) {
    // A mirror image is wound the other way, so that its outside stays outside.
    bool mirrored = is_mirroring(to_world);
    for (size_t corner = 0; corner < 3; corner++) {
        double position[3] = {0};
        if (!read_corner_position(primitive, triangle, mirrored ? 2 - corner : corner, position)) {
            return false;
        }
        add_vertex_as_corner(flat, transform_position(to_world, position));
    }
    return end_polygon(flat, NO_LINE);
}

static bool add_instances(polygon_mesh *flat, const gltf_mesh_node *node, gltf_object object) {
    size_t triangle_count = count_triangles(object);
    if (triangle_count == 0) {
        return true;
    }
    gltf_primitive primitive =
        open_primitive(object, gltf_has(node->node, "weights") ? node->node : node->mesh);
    uint32_t first_face = flat->next_face;
    bool added = !object.document->failed;
    for (size_t instance = 0; instance < node->instance_count && added; instance++) {
        gltf_transform to_world = instance_to_world(node, instance);
        added = !object.document->failed;
        flat->next_face = first_face;
        for (size_t triangle = 0; triangle < triangle_count && added; triangle++) {
            added = add_triangle(flat, &primitive, triangle, &to_world);
        }
    }
    close_primitive(&primitive);
    return added;
}

static bool add_nodes(polygon_mesh *flat, const gltf_mesh_node *nodes, size_t node_count,
                      const size_t *first_faces) {
    // A small file can ask for billions of triangles, so they are counted before any is made.
    double total = 0;
    for (size_t n = 0; n < node_count; n++) {
        size_t mesh = nodes[n].mesh.index;
        total += (double)nodes[n].instance_count * (double)(first_faces[mesh + 1] - first_faces[mesh]);
    }
    bool added = check_triangle_count(flat->source, NO_LINE, total);
    for (size_t n = 0; n < node_count && added; n++) {
        gltf_object mesh = nodes[n].mesh;
        flat->next_face = (uint32_t)first_faces[mesh.index];
        for (size_t i = 0; i < gltf_length(mesh, "primitives") && added; i++) {
            added = add_instances(flat, &nodes[n], gltf_child_at(mesh, "primitives", i));
        }
    }
    return added;
}

static bool flatten(gltf_document *document, polygon_mesh *flat) {
    size_t *first_faces = number_faces(gltf_root(document));
    size_t node_count = 0;
    gltf_mesh_node *nodes = list_mesh_nodes(document, &node_count);
    bool flattened = !document->failed && add_nodes(flat, nodes, node_count, first_faces);
    free(nodes);
    free(first_faces);
    return flattened;
}

bool read_gltf(polygon_mesh *mesh) {
    gltf_document document;
    bool read = open_gltf(mesh->source, &document) && flatten(&document, mesh);
    close_gltf(&document);
    return read;
}
