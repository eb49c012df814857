// The default scene of a glTF 2 file: as one mesh with every instance moved to its place in the world, or
// where that would copy much, as a union of instances.
#include "base/list.h"
#include "base/memory.h"
#include "document.h"
#include "formats/meshes/readers.h"
#include "nodes.h"
#include "primitive.h"

#include <raygauge/compose.h>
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

// With a transform, one copy is added under that in place of the node's instances.
static bool add_instances(polygon_mesh *flat, const gltf_mesh_node *node, gltf_object object,
                          const gltf_transform *only) {
    size_t triangle_count = count_triangles(object);
    if (triangle_count == 0) {
        return true;
    }
    gltf_primitive primitive =
        open_primitive(object, gltf_has(node->node, "weights") ? node->node : node->mesh);
    uint32_t first_face = flat->next_face;
    bool added = !object.document->failed;
    for (size_t instance = 0; instance < (only ? 1 : node->instance_count) && added; instance++) {
        gltf_transform to_world = only ? *only : instance_to_world(node, instance);
        added = !object.document->failed;
        flat->next_face = first_face;
        for (size_t triangle = 0; triangle < triangle_count && added; triangle++) {
            added = add_triangle(flat, &primitive, triangle, &to_world);
        }
    }
    close_primitive(&primitive);
    return added;
}

typedef struct gltf_scene {
    gltf_document *document;
    gltf_mesh_node *nodes;
    size_t node_count, mesh_count;
    size_t *first_faces;
} gltf_scene;

static bool add_node(polygon_mesh *flat, const gltf_scene *scene, const gltf_mesh_node *node,
                     const gltf_transform *only) {
    flat->next_face = (uint32_t)scene->first_faces[node->mesh.index];
    bool added = true;
    for (size_t i = 0; i < gltf_length(node->mesh, "primitives") && added; i++) {
        added = add_instances(flat, node, gltf_child_at(node->mesh, "primitives", i), only);
    }
    return added;
}

static size_t triangles_of(const gltf_scene *scene, size_t mesh) {
    return scene->first_faces[mesh + 1] - scene->first_faces[mesh];
}

// Each instance is a transform above a leaf.
typedef struct instance_list {
    LIST_OF(rg_node) transforms, leaves;
    LIST_OF(rg_shape) meshes;
    double triangles;        // That those hold.
    const rg_mesh **of_mesh; // For each of the file's meshes, once it has been made with its own weights.
} instance_list;

static const rg_mesh *make_mesh(instance_list *list, const gltf_scene *scene, const gltf_mesh_node *node,
                                const gltf_transform *transform, const mesh_source *source) {
    polygon_mesh polygons = {source};
    rg_shape mesh = {0};
    list->triangles += (double)triangles_of(scene, node->mesh.index);
    if (check_triangle_count(source, NO_LINE, list->triangles) &&
        add_node(&polygons, scene, node, transform) && shape_from_polygons(&polygons, &mesh)) {
        APPEND(list->meshes, mesh);
    }
    free_polygon_mesh(&polygons);
    return mesh.as.mesh;
}

static rg_node node_for(const gltf_transform *transform) {
    rg_node node = {RG_TRANSFORM, .part_count = 1};
    for (int i = 0; i < 12; i++) {
        node.as.transform.matrix[i / 4][i % 4] = (float)transform->rows[i / 4][i % 4];
    }
    return node;
}

static bool list_node(instance_list *list, const gltf_scene *scene, const gltf_mesh_node *node,
                      const mesh_source *source) {
    const gltf_transform identity = transform_from_trs(&IDENTITY_TRS);
    const rg_mesh *morphed = nullptr;
    const rg_mesh **shared = gltf_has(node->node, "weights") ? &morphed : &list->of_mesh[node->mesh.index];
    for (size_t i = 0; i < node->instance_count && triangles_of(scene, node->mesh.index) > 0; i++) {
        gltf_transform to_world = instance_to_world(node, i);
        rg_node transform = node_for(&to_world);
        // No ray can be taken into the frame of an instance that has been flattened, so that one is a copy.
        // One that has shrunk to a point is left out.
        bool is_singular = rg_node_problem(
            &(rg_node){RG_TRANSFORM, .parts = &transform, .part_count = 1, .as = transform.as});
        if (is_singular && is_vanishing(&to_world)) {
            continue;
        }
        if (!is_singular && !*shared) {
            *shared = make_mesh(list, scene, node, &identity, source);
        }
        const rg_mesh *mesh = is_singular ? make_mesh(list, scene, node, &to_world, source) : *shared;
        if (!mesh || scene->document->failed) {
            return false;
        }
        APPEND(list->transforms, is_singular ? node_for(&identity) : transform);
        APPEND(list->leaves, (rg_node){RG_LEAF, RG_MESH, .as.leaf.mesh = mesh});
    }
    return true;
}

static bool compose_instances(const gltf_scene *scene, const mesh_source *source, rg_shape *shape) {
    instance_list list = {.of_mesh = zeroed(scene->mesh_count, sizeof(const rg_mesh *))};
    bool listed = true;
    for (size_t n = 0; n < scene->node_count && listed; n++) {
        listed = list_node(&list, scene, &scene->nodes[n], source);
    }
    for (size_t i = 0; i < list.transforms.count; i++) {
        list.transforms.items[i].parts = &list.leaves.items[i];
    }
    if (listed && list.transforms.count > 0) {
        *shape = rg_compose(
            &(rg_node){RG_UNION, .parts = list.transforms.items, .part_count = list.transforms.count});
        listed = !shape->problem || FAIL_AT(source, NO_LINE, "%s", shape->problem);
    }
    for (size_t i = 0; i < list.meshes.count; i++) {
        rg_free_shape(&list.meshes.items[i]);
    }
    free(list.meshes.items);
    free(list.transforms.items);
    free(list.leaves.items);
    free(list.of_mesh);
    return listed;
}

static bool read_nodes(const gltf_scene *scene, polygon_mesh *flat) {
    // A small file can ask for billions of triangles, so they are counted before any is made.
    double triangles = 0;
    double instances = 0;
    for (const gltf_mesh_node *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        triangles += (double)node->instance_count * (double)triangles_of(scene, node->mesh.index);
        instances += (double)node->instance_count;
    }
    if (flat->instances &&
        triangles - (double)scene->first_faces[scene->mesh_count] > RG_MAX_JOINED_TRIANGLES &&
        2 * instances < RG_MAX_NODES) {
        return compose_instances(scene, flat->source, flat->instances);
    }
    bool added = check_triangle_count(flat->source, NO_LINE, triangles);
    for (size_t n = 0; n < scene->node_count && added; n++) {
        added = add_node(flat, scene, &scene->nodes[n], nullptr);
    }
    return added;
}

static bool read_default_scene(gltf_document *document, polygon_mesh *flat) {
    gltf_scene scene = {document, .mesh_count = gltf_length(gltf_root(document), "meshes")};
    scene.first_faces = number_faces(gltf_root(document));
    scene.nodes = list_mesh_nodes(document, &scene.node_count);
    bool read = !document->failed && read_nodes(&scene, flat);
    free(scene.nodes);
    free(scene.first_faces);
    return read;
}

bool read_gltf(polygon_mesh *mesh) {
    gltf_document document;
    bool read = open_gltf(mesh->source, &document) && read_default_scene(&document, mesh);
    close_gltf(&document);
    return read;
}
