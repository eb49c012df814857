#include "accessor.h"

#include "base/memory.h"
#include "document.h"
#include "formats/json.h"

#include <math.h>

static const struct {
    size_t code;
    number_type type;
} COMPONENT_TYPES[] = {{5120, {SIGNED_INTEGER, 1}},   {5121, {UNSIGNED_INTEGER, 1}},
                       {5122, {SIGNED_INTEGER, 2}},   {5123, {UNSIGNED_INTEGER, 2}},
                       {5125, {UNSIGNED_INTEGER, 4}}, {5126, {FLOATING_POINT, 4}}};

static const char *const TYPE_NAMES[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};

static number_type component_type(gltf_object object) {
    size_t code = gltf_size(object, "componentType");
    for (size_t i = 0; i < COUNT_OF(COMPONENT_TYPES); i++) {
        if (COMPONENT_TYPES[i].code == code) {
            return COMPONENT_TYPES[i].type;
        }
    }
    gltf_fail(object, "%zu is not a \"componentType\" of glTF 2", code);
    return COMPONENT_TYPES[0].type;
}

// The object has a "bufferView", and perhaps a "byteOffset" into that.
static gltf_array find_array(gltf_object object, number_type type, size_t components, size_t count) {
    gltf_object view = gltf_follow(object, "bufferView", "bufferViews");
    gltf_bytes buffer = gltf_buffer_bytes(gltf_follow(view, "buffer", "buffers"));
    size_t view_offset = gltf_size_or(view, "byteOffset", 0);
    size_t view_size = gltf_size(view, "byteLength");
    size_t offset = gltf_size_or(object, "byteOffset", 0);
    size_t element_size = components * type.size;
    size_t stride = gltf_size_or(view, "byteStride", 0);
    stride = stride > 0 ? stride : element_size;
    if (view_offset + view_size > buffer.size) {
        gltf_fail(view, "it reaches past the end of its buffer");
    }
    if (stride < element_size) {
        gltf_fail(view, "its \"byteStride\" is less than the %zu bytes of an element", element_size);
    }
    if (count > 0 && offset + (count - 1) * stride + element_size > view_size) {
        gltf_fail(object, "it reaches past the end of its buffer view");
    }
    bool is_empty = object.document->failed || count == 0;
    return (gltf_array){is_empty ? nullptr : buffer.start + view_offset + offset, stride, type};
}

static double number_in(const gltf_array *array, size_t index, size_t component) {
    return little_endian_number(array->start + index * array->stride + component * array->type.size,
                                array->type);
}

static void open_sparse(gltf_object sparse, gltf_accessor *accessor) {
    gltf_object indices = gltf_child(sparse, "indices");
    size_t count = gltf_size(sparse, "count");
    accessor->sparse_count = count;
    accessor->sparse_indices = find_array(indices, component_type(indices), 1, count);
    accessor->sparse_values =
        find_array(gltf_child(sparse, "values"), accessor->values.type, accessor->components, count);
    double previous = -1;
    for (size_t i = 0; i < count && accessor->sparse_indices.start && !sparse.document->failed; i++) {
        double index = number_in(&accessor->sparse_indices, i, 0);
        if (accessor->sparse_indices.type.kind != UNSIGNED_INTEGER || index <= previous ||
            index >= (double)accessor->count) {
            gltf_fail(sparse, "its sparse indices must be unsigned, increasing and less than its \"count\"");
        }
        previous = index;
    }
}

gltf_accessor open_accessor(gltf_object owner, const char *key, size_t components) {
    gltf_object object = gltf_follow(owner, key, "accessors");
    gltf_accessor accessor = {.count = gltf_size(object, "count"),
                              .components = components,
                              .normalized = json_is_true(json_object_get(object.json, "normalized")),
                              .values.type = component_type(object)};
    if (!has_text(object.json, "type", TYPE_NAMES[components])) {
        gltf_fail(object, "as %s, its \"type\" must be %s", key, TYPE_NAMES[components]);
    }
    if (gltf_has(object, "normalized") && !json_is_boolean(json_object_get(object.json, "normalized"))) {
        gltf_fail(object, "\"normalized\" must be true or false");
    }
    if (gltf_has(object, "bufferView")) {
        accessor.values = find_array(object, accessor.values.type, components, accessor.count);
    }
    if (gltf_has(object, "sparse")) {
        open_sparse(gltf_child(object, "sparse"), &accessor);
    }
    return object.document->failed ? (gltf_accessor){0} : accessor;
}

// The index's place among the sparse ones, or their count if it is not there.
static size_t find_sparse(const gltf_accessor *accessor, size_t index) {
    size_t low = 0;
    size_t high = accessor->sparse_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        size_t found = (size_t)number_in(&accessor->sparse_indices, middle, 0);
        if (found == index) {
            return middle;
        }
        if (found < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return accessor->sparse_count;
}

static double normalize(double number, number_type type) {
    if (type.kind == FLOATING_POINT) {
        return number;
    }
    int bits = 8 * (int)type.size - (type.kind == SIGNED_INTEGER);
    return fmax(number / (ldexp(1, bits) - 1), -1);
}

void read_accessor(const gltf_accessor *accessor, size_t index, double *components) {
    size_t place = find_sparse(accessor, index);
    bool is_replaced = place < accessor->sparse_count;
    const gltf_array *array = is_replaced ? &accessor->sparse_values : &accessor->values;
    for (size_t i = 0; i < accessor->components; i++) {
        double number = array->start ? number_in(array, is_replaced ? place : index, i) : 0;
        components[i] = accessor->normalized ? normalize(number, array->type) : number;
    }
}
