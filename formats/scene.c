#include "scene.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "base/text.h"
#include "mesh_file.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A problem with a scene, and the node and key that it concerns.
typedef struct complaint {
    json_t *node;
    const char *key;
    problem why;
    const char *path; // Of the scene, beside which its meshes are looked for.
} complaint;

static bool key_means(const char *key, const char *name) {
    return strcasecmp(key, name) == 0 || (strcasecmp(key, "center") == 0 && strcmp(name, "centre") == 0);
}

static json_t *member(json_t *scene, const char *name, complaint *c) {
    json_t *found = nullptr;
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(scene, key, value) {
        if (key_means(key, name)) {
            c->key = key;
            if (found) {
                describe_problem(&c->why, "\"%s\" is given twice", name);
                return nullptr;
            }
            found = value;
        }
    }
    if (!found) {
        c->key = "shape";
        describe_problem(&c->why, "\"%s\" is missing", name);
    }
    return found;
}

// null if the node has no parts.
static const char *parts_key(const rg_node *node) {
    if (node->operation >= RG_COMPLEMENT) {
        return "part";
    }
    return node->operation >= RG_UNION ? "parts" : nullptr;
}

static bool check_keys(json_t *scene, const rg_node *node, complaint *c) {
    const char *names[8] = {"shape", node->kind == RG_MESH ? "file" : parts_key(node)};
    size_t count = names[1] ? 2 : 1;
    for (const shape_field *field = node_fields(node); field->name; field++) {
        names[count++] = field->name;
    }
    json_t *value = nullptr;
    json_object_foreach(scene, c->key, value) {
        bool is_known = false;
        for (size_t i = 0; i < count; i++) {
            is_known |= key_means(c->key, names[i]);
        }
        if (!is_known) {
            char lead[64];
            snprintf(lead, sizeof lead, "the keys of a %s are", node_name(node));
            unknown_name(&c->why, "key", c->key, lead, names, count);
            return false;
        }
    }
    return true;
}

static bool read_field(const json_t *value, const shape_field *field, float *numbers, problem *why) {
    for (int i = 0; i < field->numbers; i++) {
        const json_t *item = field->numbers == 1 ? value : json_array_get(value, (size_t)i);
        if (!json_is_number(item) || (field->numbers > 1 && json_array_size(value) != 3)) {
            return FAIL(why, "\"%s\" must be %s", field->name,
                        field->numbers == 1 ? "a number" : "an array of 3 numbers");
        }
        if (fabs(json_number_value(item)) > FLT_MAX) {
            return FAIL(why, "\"%s\" is too large for binary32", field->name);
        }
        numbers[i] = (float)json_number_value(item);
    }
    return true;
}

// The field that a refusal is about: the first one that it names.
static const char *key_named_in(const char *refusal, const rg_node *node) {
    for (const shape_field *field = node_fields(node); field->name; field++) {
        if (strlen(field->name) > 2 && strstr(refusal, field->name)) {
            return field->name;
        }
    }
    return "shape";
}

static bool parse_node(json_t *scene, rg_node *node, int depth, bool needs_inside, complaint *c);

static bool parse_parts(json_t *scene, rg_node *node, int depth, bool needs_inside, complaint *c) {
    json_t *given = member(scene, parts_key(node), c);
    bool many = node->operation < RG_COMPLEMENT;
    if (!given) {
        return false;
    }
    node->part_count = many ? json_array_size(given) : 1;
    rg_node *parts = zeroed(node->part_count, sizeof *parts);
    node->parts = parts;
    for (size_t i = 0; i < node->part_count; i++) {
        if (!json_is_object(many ? json_array_get(given, i) : given)) {
            node->part_count = 0;
        }
    }
    if (node->part_count == 0) {
        return FAIL(&c->why,
                    many ? "\"parts\" must be an array of one shape or more" : "\"part\" must be one shape");
    }
    bool parsed = true;
    for (size_t i = 0; i < node->part_count && parsed; i++) {
        parsed = parse_node(many ? json_array_get(given, i) : given, &parts[i], depth + 1,
                            needs_inside || !rg_takes_sheets(node->operation), c);
    }
    return parsed;
}

static bool parse_mesh(json_t *scene, rg_node *node, bool needs_inside, complaint *c) {
    json_t *file = member(scene, "file", c);
    if (!json_is_string(file)) {
        return file && FAIL(&c->why, "\"file\" must be a string");
    }
    const char *name = json_string_value(file);
    char *path = formatted("%.*s%s", *name == '/' ? 0 : (int)(basename(c->path) - c->path), c->path, name);
    rg_shape mesh = {0};
    bool read = read_mesh(path, &mesh, &c->why);
    node->as.leaf.mesh = mesh.as.mesh;
    problem cause;
    read = read && (!needs_inside || check_inside(&mesh, &cause) ||
                    FAIL(&c->why, "%s: %s; only a union or a transform can hold it", path, cause.text));
    free(path);
    return read;
}

static bool parse_node(json_t *scene, rg_node *node, int depth, bool needs_inside, complaint *c) {
    c->node = scene;
    json_t *name = member(scene, "shape", c);
    if (name && (!json_is_string(name) || depth > RG_MAX_DEPTH)) {
        return json_is_string(name) ? FAIL(&c->why, "shapes may be nested at most %d deep", RG_MAX_DEPTH)
                                    : FAIL(&c->why, "\"shape\" must be a string");
    }
    if (!name || !find_node(json_string_value(name), node, &c->why) || !check_keys(scene, node, c)) {
        return false;
    }
    float *numbers = node->as.numbers;
    for (const shape_field *field = node_fields(node); field->name; numbers += field++->numbers) {
        json_t *value = member(scene, field->name, c);
        if (!value || !read_field(value, field, numbers, &c->why)) {
            return false;
        }
    }
    if (parts_key(node) && !parse_parts(scene, node, depth, needs_inside, c)) {
        return false;
    }
    if (node->kind == RG_MESH) {
        return parse_mesh(scene, node, needs_inside, c);
    }
    const char *refusal = needs_inside && rg_is_simple_sheet(node->kind)
                              ? "it has no inside, so only a union or a transform can hold it"
                              : rg_node_problem(node);
    c->node = scene;
    c->key = refusal ? key_named_in(refusal, node) : "shape";
    return !refusal || FAIL(&c->why, "%s: %s", node_name(node), refusal);
}

static void free_parts(const rg_node *node) {
    for (size_t i = 0; i < node->part_count; i++) {
        free_parts(&node->parts[i]);
    }
    if (node->kind == RG_MESH) {
        rg_free_shape(&(rg_shape){RG_MESH, .as = node->as.leaf});
    }
    free((rg_node *)node->parts);
}

static bool parse_scene(json_t *scene, const char *path, rg_shape *shape, complaint *c) {
    *c = (complaint){
        scene, "shape", {"a scene is one JSON object, such as {\"shape\": \"sphere\", ...}"}, path};
    rg_node root = {0};
    bool parsed = json_is_object(scene) && parse_node(scene, &root, 1, false, c);
    if (parsed) {
        *shape = root.operation == RG_LEAF && root.kind != RG_MESH ? rg_make_shape(root.kind, &root.as.leaf)
                                                                   : rg_compose(&root);
        parsed = !shape->problem || FAIL(&c->why, "%s", shape->problem);
    }
    free_parts(&root);
    return parsed;
}

// Counts the complaint's key in document order. Returns true on reaching the node's own.
static bool count_keys_before(json_t *value, const complaint *c, int *count) {
    const char *key = nullptr;
    json_t *inner = nullptr;
    json_object_foreach(value, key, inner) {
        bool matches = strcasecmp(key, c->key) == 0;
        if (matches && value == c->node) {
            return true;
        }
        *count += matches;
        if (count_keys_before(inner, c, count)) {
            return true;
        }
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (count_keys_before(json_array_get(value, i), c, count)) {
            return true;
        }
    }
    return false;
}

// Jansson keeps no positions, so the key is looked for in the text.
static int line_of(const char *text, json_t *scene, const complaint *c) {
    int earlier = 0;
    char *quoted = formatted("\"%s\"", c->key);
    const char *found = count_keys_before(scene, c, &earlier) ? strcasestr(text, quoted) : nullptr;
    for (; found && earlier > 0; earlier--) {
        found = strcasestr(found + 1, quoted);
    }
    free(quoted);
    int line = 1;
    for (; found && text < found; text++) {
        line += *text == '\n';
    }
    return line;
}

bool check_inside(const rg_shape *shape, problem *why) {
    const rg_mesh *mesh = nullptr;
    if (shape->kind == RG_MESH) {
        mesh = shape->as.mesh;
    } else if (shape->kind == RG_COMPOSITION) {
        mesh = shape->as.composition->sheets;
    }
    if (!mesh || (shape->kind == RG_MESH && mesh->has_inside)) {
        return true;
    }
    return mesh->open_edges == 0 && mesh->why_no_inside
               ? FAIL(why, "the mesh has no inside: %s", mesh->why_no_inside)
               : FAIL(why, "the mesh has %zu open edges, and so no inside", mesh->open_edges);
}

bool read_scene(const char *path, rg_shape *shape, problem *why) {
    if (is_mesh_file(path)) {
        return read_mesh(path, shape, why);
    }
    char *text = nullptr;
    json_t *scene = read_json(path, JSON_DECODE_INT_AS_REAL, &text, why);
    if (!scene) {
        return false;
    }
    complaint c;
    bool parsed = parse_scene(scene, path, shape, &c) ||
                  FAIL(why, "%s:%d: %s", input_name(path), line_of(text, scene, &c), c.why.text);
    json_decref(scene);
    free(text);
    return parsed;
}

bool scene_from_json(json_t *scene, const char *path, rg_shape *shape, problem *why) {
    complaint c;
    return parse_scene(scene, path, shape, &c) || FAIL(why, "%s: %s", path, c.why.text);
}

json_t *field_to_json(const shape_field *field, const float *n) {
    return field->numbers == 1 ? json_real(n[0]) : json_pack("[fff]", n[0], n[1], n[2]);
}

static json_t *node_to_json(const rg_node *node) {
    json_t *scene = json_pack("{ss}", "shape", node_name(node));
    const float *n = node->as.numbers;
    for (const shape_field *field = node_fields(node); field->name; n += field++->numbers) {
        json_object_set_new(scene, field->name, field_to_json(field, n));
    }
    if (node->kind == RG_MESH) {
        char *file = mesh_file_name(node->as.leaf.mesh);
        json_object_set_new(scene, "file", json_string(file));
        free(file);
    } else if (node->operation >= RG_COMPLEMENT) {
        json_object_set_new(scene, "part", node_to_json(node->parts));
    } else if (parts_key(node)) {
        json_t *parts = json_array();
        for (size_t i = 0; i < node->part_count; i++) {
            json_array_append_new(parts, node_to_json(&node->parts[i]));
        }
        json_object_set_new(scene, "parts", parts);
    }
    return scene;
}

json_t *scene_to_json(const rg_shape *shape) {
    if (!rg_is_simple(shape->kind) && !shape->as.composition) {
        return json_pack("{ss}", "shape", shape_name(shape->kind));
    }
    rg_node root = rg_leaf(*shape);
    return node_to_json(&root);
}

char *scene_text(const rg_shape *shape) {
    json_t *scene = scene_to_json(shape);
    char *text = must_have(json_dumps(scene, JSON_REAL_PRECISION(9)));
    json_decref(scene);
    return text;
}

static bool write_meshes_in(const rg_node *node, const char *folder, problem *why) {
    bool written = true;
    for (size_t i = 0; i < node->part_count && written; i++) {
        written = write_meshes_in(&node->parts[i], folder, why);
    }
    if (node->kind == RG_MESH) {
        char *name = mesh_file_name(node->as.leaf.mesh);
        char *path = formatted("%s/%s", folder, name);
        written = write_mesh(path, node->as.leaf.mesh, why);
        free(path);
        free(name);
    }
    return written;
}

bool write_meshes_of(const rg_shape *shape, const char *folder, problem *why) {
    rg_node root = rg_leaf(*shape);
    return write_meshes_in(&root, folder, why);
}
