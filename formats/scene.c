#include "scene.h"

#include "files.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define POINT(name)                                                                                          \
    { name, 3, false }
#define DIRECTION(name)                                                                                      \
    { name, 3, true }
#define LENGTH(name)                                                                                         \
    { name, 1, false }

static const shape_field FIELDS[RG_KIND_COUNT][4] = {
    [RG_SPHERE] = {POINT("centre"), LENGTH("radius")},
    [RG_PLANE] = {POINT("point"), DIRECTION("normal")},
    [RG_BOX] = {POINT("min"), POINT("max")},
    [RG_INFINITE_CYLINDER] = {POINT("point"), DIRECTION("axis"), LENGTH("radius")},
    [RG_CYLINDER] = {POINT("a"), POINT("b"), LENGTH("radius")},
    [RG_CAPSULE] = {POINT("a"), POINT("b"), LENGTH("radius")},
    [RG_TRIANGLE] = {POINT("a"), POINT("b"), POINT("c")},
    [RG_TORUS] = {POINT("centre"), LENGTH("major"), LENGTH("minor")},
};

const shape_field *shape_fields(rg_kind kind) {
    return FIELDS[kind];
}

int shape_number_count(rg_kind kind) {
    int count = 0;
    for (const shape_field *field = FIELDS[kind]; field->name; field++) {
        count += field->numbers;
    }
    return count;
}

#define NAME_ROW(kind, name) [kind] = #name,

const char *shape_name(rg_kind kind) {
    static const char *const NAMES[RG_KIND_COUNT] = {"none", RG_SHAPES(NAME_ROW)};
    return NAMES[kind];
}

bool find_shape(const char *name, rg_kind *kind, problem *why) {
    char known[256] = "";
    for (*kind = RG_SPHERE; *kind < RG_KIND_COUNT; (*kind)++) {
        if (strcasecmp(name, shape_name(*kind)) == 0) {
            return true;
        }
        append_text(known, sizeof known, "%s%s", *known ? ", " : "", shape_name(*kind));
    }
    return FAIL(why, "unknown shape \"%.80s\"; the shapes are %s", name, known);
}

// A problem with a scene, and the key that it concerns.
typedef struct complaint {
    const char *key;
    problem why;
} complaint;

static bool key_means(const char *key, const char *name) {
    return strcasecmp(key, name) == 0 || (strcasecmp(key, "center") == 0 && strcmp(name, "centre") == 0);
}

static json_t *member(json_t *scene, const char *name, complaint *c) {
    json_t *found = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(scene, key, value) {
        if (key_means(key, name)) {
            c->key = key;
            if (found) {
                describe_problem(&c->why, "\"%s\" is given twice", name);
                return NULL;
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

static bool check_keys(json_t *scene, rg_kind kind, complaint *c) {
    json_t *value = NULL;
    json_object_foreach(scene, c->key, value) {
        char known[128] = "";
        bool is_known = key_means(c->key, "shape");
        for (const shape_field *field = FIELDS[kind]; field->name; field++) {
            is_known |= key_means(c->key, field->name);
            append_text(known, sizeof known, "%s\"%s\"", *known ? ", " : "", field->name);
        }
        if (!is_known) {
            return FAIL(&c->why, "unknown key \"%.80s\"; the fields of a %s are %s", c->key, shape_name(kind),
                        known);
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
static const char *key_named_in(const char *refusal, rg_kind kind) {
    for (const shape_field *field = FIELDS[kind]; field->name; field++) {
        if (strlen(field->name) > 1 && strstr(refusal, field->name)) {
            return field->name;
        }
    }
    return "shape";
}

static bool parse_scene(json_t *scene, rg_shape *shape, complaint *c) {
    if (!json_is_object(scene)) {
        return FAIL(&c->why, "a scene is one JSON object, such as {\"shape\": \"sphere\", ...}");
    }
    json_t *name = member(scene, "shape", c);
    if (name && !json_is_string(name)) {
        return FAIL(&c->why, "\"shape\" must be a string");
    }
    rg_kind kind = RG_NO_SHAPE;
    if (!name || !find_shape(json_string_value(name), &kind, &c->why) || !check_keys(scene, kind, c)) {
        return false;
    }
    rg_definition definition = {0};
    float *numbers = definition.numbers;
    for (const shape_field *field = FIELDS[kind]; field->name; numbers += field++->numbers) {
        json_t *value = member(scene, field->name, c);
        if (!value || !read_field(value, field, numbers, &c->why)) {
            return false;
        }
    }
    *shape = rg_make_shape(kind, &definition);
    if (shape->problem) {
        c->key = key_named_in(shape->problem, kind);
        return FAIL(&c->why, "%s: %s", shape_name(kind), shape->problem);
    }
    return true;
}

// Jansson keeps no positions, so the key is looked for in the text.
static int line_of_key(const char *text, const char *key) {
    char *quoted = formatted("\"%s\"", key);
    const char *found = strcasestr(text, quoted);
    free(quoted);
    int line = 1;
    for (; found && text < found; text++) {
        line += *text == '\n';
    }
    return line;
}

bool read_scene(const char *path, rg_shape *shape, problem *why) {
    char *text = NULL;
    json_t *scene = read_json(path, JSON_DECODE_INT_AS_REAL, &text, why);
    if (!scene) {
        return false;
    }
    complaint c = {.key = "shape"};
    bool parsed = parse_scene(scene, shape, &c) ||
                  FAIL(why, "%s:%d: %s", input_name(path), line_of_key(text, c.key), c.why.text);
    json_decref(scene);
    free(text);
    return parsed;
}

bool scene_from_json(json_t *scene, const char *path, rg_shape *shape, problem *why) {
    complaint c;
    return parse_scene(scene, shape, &c) || FAIL(why, "%s: %s", path, c.why.text);
}

json_t *scene_to_json(const rg_shape *shape) {
    json_t *scene = json_pack("{ss}", "shape", shape_name(shape->kind));
    const float *n = shape->as.numbers;
    for (const shape_field *field = FIELDS[shape->kind]; field->name; n += field++->numbers) {
        json_object_set_new(scene, field->name,
                            field->numbers == 1 ? json_real(n[0]) : json_pack("[fff]", n[0], n[1], n[2]));
    }
    return scene;
}

char *scene_text(const rg_shape *shape) {
    json_t *scene = scene_to_json(shape);
    char *text = must_have(json_dumps(scene, JSON_REAL_PRECISION(9)));
    json_decref(scene);
    return text;
}
