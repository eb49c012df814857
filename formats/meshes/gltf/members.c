#include "members.h"

#include <math.h>
#include <stdarg.h>

gltf_object gltf_root(gltf_document *document) {
    return (gltf_object){document, document->root};
}

void gltf_fail(gltf_object object, const char *format, ...) {
    if (object.document->failed) {
        return;
    }
    object.document->failed = true;
    problem cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    if (object.array) {
        describe_at(object.document->source, NO_LINE, "%s[%zu]: %s", object.array, object.index, cause.text);
    } else {
        describe_at(object.document->source, NO_LINE, "%s", cause.text);
    }
}

void gltf_fail_for_lack(gltf_object object, const char *lacking) {
    void *extension = json_object_iter(gltf_child(object, "extensions").json);
    if (extension) {
        gltf_fail(object, "it has no %s outside the extension %s, which is not supported", lacking,
                  json_object_iter_key(extension));
    } else {
        gltf_fail(object, "it has no %s", lacking);
    }
}

bool gltf_has(gltf_object object, const char *key) {
    return json_object_get(object.json, key) != nullptr;
}

static gltf_object as_child(gltf_object parent, const char *key, json_t *value) {
    if (value && !json_is_object(value)) {
        gltf_fail(parent, "expected an object in \"%s\"", key);
    }
    parent.json = json_is_object(value) ? value : nullptr;
    return parent;
}

gltf_object gltf_child(gltf_object object, const char *key) {
    return as_child(object, key, json_object_get(object.json, key));
}

size_t gltf_length(gltf_object object, const char *key) {
    json_t *array = json_object_get(object.json, key);
    if (array && !json_is_array(array)) {
        gltf_fail(object, "\"%s\" must be an array", key);
    }
    return json_array_size(array);
}

static json_t *item_of(gltf_object object, const char *key, size_t index) {
    return json_array_get(json_object_get(object.json, key), index);
}

gltf_object gltf_child_at(gltf_object object, const char *key, size_t index) {
    gltf_object child = as_child(object, key, item_of(object, key, index));
    if (object.json == object.document->root) {
        child.array = key;
        child.index = index;
    }
    return child;
}

static size_t as_size(gltf_object object, const char *key, const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (number < 0 || number > UINT32_MAX || number != floor(number)) {
        gltf_fail(object,
                  value ? "expected a whole number from 0 to 2^32 - 1 in \"%s\"" : "\"%s\" is missing", key);
        return 0;
    }
    return (size_t)number;
}

size_t gltf_size(gltf_object object, const char *key) {
    return as_size(object, key, json_object_get(object.json, key));
}

size_t gltf_size_or(gltf_object object, const char *key, size_t if_absent) {
    return gltf_has(object, key) ? gltf_size(object, key) : if_absent;
}

void gltf_numbers(gltf_object object, const char *key, double *numbers, size_t count) {
    if (!gltf_has(object, key)) {
        return;
    }
    bool sound = gltf_length(object, key) == count;
    for (size_t i = 0; i < count && sound; i++) {
        sound = json_is_number(item_of(object, key, i));
        numbers[i] = json_number_value(item_of(object, key, i));
    }
    if (!sound) {
        gltf_fail(object, "\"%s\" must be an array of %zu numbers", key, count);
    }
}

static gltf_object follow(gltf_object object, const char *key, const json_t *value, const char *array) {
    gltf_object root = gltf_root(object.document);
    size_t index = as_size(object, key, value);
    if (index >= gltf_length(root, array)) {
        gltf_fail(object, "\"%s\" is out of range: there is no %s[%zu]", key, array, index);
    }
    return gltf_child_at(root, array, index);
}

gltf_object gltf_follow(gltf_object object, const char *key, const char *array) {
    return follow(object, key, json_object_get(object.json, key), array);
}

gltf_object gltf_follow_at(gltf_object object, const char *key, size_t index, const char *array) {
    return follow(object, key, item_of(object, key, index), array);
}
