#include "scene.h"

#include "base/files.h"
#include "base/list.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "base/text.h"
#include "mesh_file.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A problem with a scene, and the node and key that it concerns.
typedef struct complaint {
    json_t *node;
    const char *key;
    problem why;
    const char *path;    // Of the scene, beside which its meshes are looked for.
    json_t *mesh_places; // For each file that has been read, its place among the meshes.
    LIST_OF(rg_shape) meshes;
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

static bool is_numbers(const json_t *value, size_t count) {
    bool all = json_array_size(value) == count;
    for (size_t i = 0; i < count && all; i++) {
        all = json_is_number(json_array_get(value, i));
    }
    return all;
}

// A fourth row of 0, 0, 0, 1 says nothing more.
static bool is_matrix(const json_t *value) {
    bool all = json_array_size(value) == 3 || json_array_size(value) == 4;
    for (size_t row = 0; row < json_array_size(value) && all; row++) {
        all = is_numbers(json_array_get(value, row), 4);
    }
    for (size_t i = 0; i < 4 && all && json_array_size(value) == 4; i++) {
        all = json_number_value(json_array_get(json_array_get(value, 3), i)) == (i == 3);
    }
    return all;
}

static bool read_field(const json_t *value, const shape_field *field, float *numbers, problem *why) {
    size_t count = (size_t)field->numbers;
    if (count == MATRIX_NUMBERS && !is_matrix(value)) {
        return FAIL(why, "\"%s\" must be three rows of four numbers", field->name);
    }
    if (count == 1 && !json_is_number(value)) {
        return FAIL(why, "\"%s\" must be a number", field->name);
    }
    if (count > 1 && count < MATRIX_NUMBERS && !is_numbers(value, count)) {
        return FAIL(why, "\"%s\" must be an array of %zu numbers", field->name, count);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *item = count == MATRIX_NUMBERS ? json_array_get(json_array_get(value, i / 4), i % 4)
                                                     : json_array_get(value, i);
        double number = json_number_value(count == 1 ? value : item);
        if (fabs(number) > FLT_MAX) {
            return FAIL(why, "\"%s\" is too large for binary32", field->name);
        }
        numbers[i] = (float)number;
    }
    return true;
}

// A scale by three factors is a matrix.
static bool read_factors(const json_t *value, rg_node *node, problem *why) {
    float factors[3];
    if (!read_field(value, &(shape_field)DIRECTION_FIELD("factor"), factors, why)) {
        return false;
    }
    node->operation = RG_TRANSFORM;
    for (int i = 0; i < 3; i++) {
        node->as.transform.matrix[i][i] = factors[i];
    }
    return !rg_node_problem(&(rg_node){RG_TRANSFORM, .parts = node, .part_count = 1, .as = node->as}) ||
           FAIL(why,
                "scale: each factor must be from 2^-50 to 2^60 in size, and within 2^24 times the others");
}

static bool read_fields(json_t *scene, rg_node *node, complaint *c) {
    float *numbers = node->as.numbers;
    for (const shape_field *field = node_fields(node); field->name; numbers += field++->numbers) {
        json_t *value = member(scene, field->name, c);
        if (node->operation == RG_SCALE && json_is_array(value)) {
            return read_factors(value, node, &c->why);
        }
        if (!value || !read_field(value, field, numbers, &c->why)) {
            return false;
        }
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

// Each file is read once, however many nodes name it.
static bool find_mesh(const char *path, rg_shape *mesh, complaint *c) {
    json_t *place = json_object_get(c->mesh_places, path);
    if (place) {
        *mesh = c->meshes.items[json_integer_value(place)];
        return true;
    }
    if (!read_mesh(path, mesh, &c->why)) {
        return false;
    }
    json_object_set_new_nocheck(c->mesh_places, path, json_integer((json_int_t)c->meshes.count));
    APPEND(c->meshes, *mesh);
    return true;
}

static bool parse_mesh(json_t *scene, rg_node *node, bool needs_inside, complaint *c) {
    json_t *file = member(scene, "file", c);
    if (!json_is_string(file)) {
        return file && FAIL(&c->why, "\"file\" must be a string");
    }
    const char *name = json_string_value(file);
    char *path = formatted("%.*s%s", *name == '/' ? 0 : (int)(basename(c->path) - c->path), c->path, name);
    rg_shape mesh = {0};
    bool read = find_mesh(path, &mesh, c);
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
    if (!read_fields(scene, node, c) ||
        (parts_key(node) && !parse_parts(scene, node, depth, needs_inside, c))) {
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
    free((rg_node *)node->parts);
}

static bool parse_scene(json_t *scene, const char *path, rg_shape *shape, complaint *c) {
    *c = (complaint){scene,
                     "shape",
                     {"a scene is one JSON object, such as {\"shape\": \"sphere\", ...}"},
                     path,
                     json_object()};
    rg_node root = {0};
    bool parsed = json_is_object(scene) && parse_node(scene, &root, 1, false, c);
    if (parsed) {
        *shape = root.operation == RG_LEAF && root.kind != RG_MESH ? rg_make_shape(root.kind, &root.as.leaf)
                                                                   : rg_compose(&root);
        parsed = !shape->problem || FAIL(&c->why, "%s", shape->problem);
    }
    free_parts(&root);
    for (size_t i = 0; i < c->meshes.count; i++) {
        rg_free_shape(&c->meshes.items[i]);
    }
    free(c->meshes.items);
    json_decref(c->mesh_places);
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
    if (shape->kind == RG_COMPOSITION) {
        return !shape->as.composition->has_sheets ||
               FAIL(why, "it holds a sheet or an open mesh, which has no inside");
    }
    const rg_mesh *mesh = shape->as.mesh;
    if (shape->kind != RG_MESH || mesh->has_inside) {
        return true;
    }
    return mesh->open_edges == 0 && mesh->why_no_inside
               ? FAIL(why, "the mesh has no inside: %s", mesh->why_no_inside)
               : FAIL(why, "the mesh has %zu open edges, and so no inside", mesh->open_edges);
}

bool read_scene(const char *path, rg_shape *shape, problem *why) {
    if (is_mesh_file(path)) {
        return read_mesh_scene(path, shape, why);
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

static json_t *numbers_to_json(const float *numbers, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_real(numbers[i]));
    }
    return list;
}

json_t *field_to_json(const shape_field *field, const float *n) {
    if (field->numbers == MATRIX_NUMBERS) {
        return json_pack("[ooo]", numbers_to_json(n, 4), numbers_to_json(n + 4, 4),
                         numbers_to_json(n + 8, 4));
    }
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a node's fields fit its numbers.
    return field->numbers == 1 ? json_real(n[0]) : numbers_to_json(n, field->numbers);
}

// A name is a hash of the whole mesh, so it is worked out once for all of its instances and kept in `names`.
static json_t *name_of_mesh(const rg_mesh *mesh, json_t *names) {
    char serial[24];
    snprintf(serial, sizeof serial, "%" PRIu64, mesh->serial);
    if (!json_object_get(names, serial)) {
        char *file = mesh_file_name(mesh);
        json_object_set_new(names, serial, json_string(file));
        free(file);
    }
    return json_object_get(names, serial);
}

static json_t *node_to_json(const rg_node *node, json_t *names) {
    json_t *scene = json_pack("{ss}", "shape", node_name(node));
    const float *n = node->as.numbers;
    for (const shape_field *field = node_fields(node); field->name; n += field++->numbers) {
        json_object_set_new(scene, field->name, field_to_json(field, n));
    }
    if (node->kind == RG_MESH) {
        json_object_set(scene, "file", name_of_mesh(node->as.leaf.mesh, names));
    } else if (node->operation >= RG_COMPLEMENT) {
        json_object_set_new(scene, "part", node_to_json(node->parts, names));
    } else if (parts_key(node)) {
        json_t *parts = json_array();
        for (size_t i = 0; i < node->part_count; i++) {
            json_array_append_new(parts, node_to_json(&node->parts[i], names));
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
    json_t *names = json_object();
    json_t *scene = node_to_json(&root, names);
    json_decref(names);
    return scene;
}

char *scene_text(const rg_shape *shape) {
    json_t *scene = scene_to_json(shape);
    char *text = must_have(json_dumps(scene, JSON_REAL_PRECISION(9)));
    json_decref(scene);
    return text;
}

static bool write_meshes_in(const rg_node *node, const char *folder, json_t *names, problem *why) {
    bool written = true;
    for (size_t i = 0; i < node->part_count && written; i++) {
        written = write_meshes_in(&node->parts[i], folder, names, why);
    }
    if (node->kind == RG_MESH) {
        size_t known = json_object_size(names);
        char *path = formatted("%s/%s", folder, json_string_value(name_of_mesh(node->as.leaf.mesh, names)));
        written = json_object_size(names) == known || write_mesh(path, node->as.leaf.mesh, why);
        free(path);
    }
    return written;
}

bool write_meshes_of(const rg_shape *shape, const char *folder, problem *why) {
    rg_node root = rg_leaf(*shape);
    json_t *names = json_object();
    bool written = write_meshes_in(&root, folder, names, why);
    json_decref(names);
    return written;
}
