#include "nodes.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct pending_node {
    gltf_object node;
    gltf_transform parent_to_world;
} pending_node;

// A stack in place of recursion, since a chain of nodes may be of any length.
typedef struct traversal {
    pending_node *stack;
    size_t depth;
    bool *reached;
} traversal;

static gltf_transform checked_transform(gltf_object node, const gltf_trs *trs) {
    const double *q = trs->rotation;
    // The margin allows for quaternions that are typed, or stored in bytes.
    if (!(fabs(hypot(hypot(q[0], q[1]), hypot(q[2], q[3])) - 1) < 0.05)) {
        gltf_fail(node, "a rotation must be a quaternion of unit length");
    }
    return transform_from_trs(trs);
}

static gltf_transform matrix_of(gltf_object node) {
    double columns[16] = {0};
    gltf_numbers(node, "matrix", columns, COUNT_OF(columns));
    // A matrix that came from an inversion has rounding errors in its last row.
    if (fabs(columns[3]) + fabs(columns[7]) + fabs(columns[11]) + fabs(columns[15] - 1) > 1e-6) {
        gltf_fail(node, "its \"matrix\" must be affine, and given column by column");
    }
    gltf_transform transform;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            transform.rows[row][column] = columns[4 * column + row];
        }
    }
    return transform;
}

static gltf_transform node_to_parent(gltf_object node) {
    if (gltf_has(node, "matrix")) {
        if (gltf_has(node, "translation") || gltf_has(node, "rotation") || gltf_has(node, "scale")) {
            gltf_fail(node, "it may have a \"matrix\" or a translation, rotation and scale, but not both");
        }
        return matrix_of(node);
    }
    gltf_trs trs = IDENTITY_TRS;
    gltf_numbers(node, "translation", trs.translation, COUNT_OF(trs.translation));
    gltf_numbers(node, "rotation", trs.rotation, COUNT_OF(trs.rotation));
    gltf_numbers(node, "scale", trs.scale, COUNT_OF(trs.scale));
    return checked_transform(node, &trs);
}

static gltf_accessor open_instance_attribute(gltf_object attributes, const char *name, size_t components) {
    return gltf_has(attributes, name) ? open_accessor(attributes, name, components) : (gltf_accessor){0};
}

// Any attribute gives the count, even one of an application's own.
static size_t count_instances(gltf_object attributes) {
    size_t count = 1;
    void *first = json_object_iter(attributes.json);
    for (void *at = first; at; at = json_object_iter_next(attributes.json, at)) {
        size_t its_count = gltf_size(gltf_follow(attributes, json_object_iter_key(at), "accessors"), "count");
        if (at != first && its_count != count) {
            gltf_fail(attributes, "the attributes of EXT_mesh_gpu_instancing differ in their counts");
        }
        count = its_count;
    }
    return count;
}

static gltf_mesh_node open_mesh_node(gltf_object node, const gltf_transform *to_world) {
    if (gltf_has(node, "skin")) {
        gltf_fail(node,
                  "skins are not supported; apply the pose to the mesh, and export it without its skin");
    }
    gltf_object instancing = gltf_child(gltf_child(node, "extensions"), "EXT_mesh_gpu_instancing");
    gltf_object attributes = gltf_child(instancing, "attributes");
    gltf_mesh_node opened = {node, gltf_follow(node, "mesh", "meshes"), *to_world};
    opened.instance_count = count_instances(attributes);
    opened.translations = open_instance_attribute(attributes, "TRANSLATION", 3);
    opened.rotations = open_instance_attribute(attributes, "ROTATION", 4);
    opened.scales = open_instance_attribute(attributes, "SCALE", 3);
    return opened;
}

gltf_transform instance_to_world(const gltf_mesh_node *node, size_t instance) {
    // An empty accessor has no components, and so leaves the identity's.
    gltf_trs trs = IDENTITY_TRS;
    read_accessor(&node->translations, instance, trs.translation);
    read_accessor(&node->rotations, instance, trs.rotation);
    read_accessor(&node->scales, instance, trs.scale);
    gltf_transform to_node = checked_transform(node->node, &trs);
    return transform_product(&node->to_world, &to_node);
}

static void push_nodes(traversal *t, gltf_object parent, const char *key, const gltf_transform *to_world) {
    for (size_t i = gltf_length(parent, key); i > 0; i--) {
        gltf_object node = gltf_follow_at(parent, key, i - 1, "nodes");
        if (parent.document->failed) {
            return;
        }
        if (t->reached[node.index]) {
            gltf_fail(node, "it is in the scene twice, or is its own ancestor");
            return;
        }
        t->reached[node.index] = true;
        t->stack[t->depth++] = (pending_node){node, *to_world};
    }
}

static gltf_object default_scene(gltf_object root) {
    if (gltf_length(root, "scenes") == 0) {
        gltf_fail(root, "it has no scene");
    }
    return gltf_has(root, "scene") ? gltf_follow(root, "scene", "scenes") : gltf_child_at(root, "scenes", 0);
}

gltf_mesh_node *list_mesh_nodes(gltf_document *document, size_t *count) {
    gltf_object root = gltf_root(document);
    size_t node_count = gltf_length(root, "nodes");
    traversal t = {zeroed(node_count, sizeof *t.stack), 0, zeroed(node_count, sizeof *t.reached)};
    gltf_transform identity = transform_from_trs(&IDENTITY_TRS);
    push_nodes(&t, default_scene(root), "nodes", &identity);
    gltf_mesh_node *listed = nullptr;
    *count = 0;
    while (t.depth > 0 && !document->failed) {
        pending_node next = t.stack[--t.depth];
        gltf_transform to_parent = node_to_parent(next.node);
        gltf_transform to_world = transform_product(&next.parent_to_world, &to_parent);
        if (gltf_has(next.node, "mesh")) {
            listed = with_room(listed, *count, sizeof *listed);
            listed[(*count)++] = open_mesh_node(next.node, &to_world);
        }
        push_nodes(&t, next.node, "children", &to_world);
    }
    free(t.stack);
    free(t.reached);
    return listed;
}
