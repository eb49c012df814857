#include "document.h"

#include "base/files.h"
#include "base/memory.h"
#include "formats/json.h"
#include "formats/meshes/binary.h"
#include "formats/meshes/scanner.h"
#include "uri.h"

#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

// The starts of the names of extensions that are read, and then of those that move no surface.
static const char *const ACCEPTED_EXTENSIONS[] = {
    "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_materials_", "KHR_texture_",
    "EXT_texture_",          "MSFT_texture_",           "KHR_lights_",    "EXT_lights_",
    "KHR_technique",         "KHR_animation_pointer",   "KHR_xmp"};

static bool refuse_version(const mesh_source *source, const char *version) {
    return FAIL_AT(source, NO_LINE, "glTF version %s is not supported; convert the file to glTF 2", version);
}

// Takes the next chunk from the rest of a GLB file, and stores it if it is of that type.
static bool take_chunk(gltf_bytes *rest, const char type[4], gltf_bytes *chunk) {
    if (rest->size < CHUNK_HEADER_BYTES ||
        little_endian_uint32(rest->start) > rest->size - CHUNK_HEADER_BYTES) {
        return false;
    }
    gltf_bytes data = {rest->start + CHUNK_HEADER_BYTES, little_endian_uint32(rest->start)};
    if (memcmp(rest->start + 4, type, 4) == 0) {
        *chunk = data;
    }
    *rest = (gltf_bytes){data.start + data.size, rest->size - CHUNK_HEADER_BYTES - data.size};
    return true;
}

static bool split_glb(const mesh_source *source, gltf_bytes *json, gltf_bytes *binary) {
    bool has_header = source->size >= GLB_HEADER_BYTES;
    if (has_header && little_endian_uint32(source->bytes + 4) == 1) {
        return refuse_version(source, "1");
    }
    size_t size = has_header ? little_endian_uint32(source->bytes + 8) : SIZE_MAX;
    if (size > source->size) {
        return FAIL_AT(source, NO_LINE,
                       "the file is cut short: it lacks some of its header, or of what that promises");
    }
    gltf_bytes rest = {source->bytes + GLB_HEADER_BYTES,
                       size > GLB_HEADER_BYTES ? size - GLB_HEADER_BYTES : 0};
    if (!take_chunk(&rest, "JSON", json) || !json->start ||
        (rest.size > 0 && !take_chunk(&rest, "BIN", binary))) {
        return FAIL_AT(source, NO_LINE, "the file is damaged: it lacks a whole JSON or BIN chunk");
    }
    // The padding should be spaces, but some exporters write NULs.
    json->size = strnlen(json->start, json->size);
    return true;
}

static bool find_json(gltf_document *document, gltf_bytes *json) {
    const mesh_source *source = document->source;
    if (strncmp(source->bytes, "glTF", 4) == 0) {
        return split_glb(source, json, &document->binary_chunk);
    }
    json->start = after_byte_order_mark(source->bytes);
    json->size = strlen(json->start);
    return check_plain_text(source);
}

static bool check_version(gltf_document *document) {
    json_t *version = json_object_get(json_object_get(document->root, "asset"), "version");
    if (!version) {
        return FAIL_AT(document->source, NO_LINE,
                       "not a glTF 2 file: it has no \"asset\" with a \"version\"");
    }
    char text[32];
    snprintf(text, sizeof text, "%g", number_from_json(version));
    return (number_from_json(version) >= 2 && number_from_json(version) < 3) ||
           refuse_version(document->source, text);
}

static bool is_accepted(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(ACCEPTED_EXTENSIONS); i++) {
        if (strncmp(extension, ACCEPTED_EXTENSIONS[i], strlen(ACCEPTED_EXTENSIONS[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void check_required_extensions(gltf_object root) {
    for (size_t i = 0; i < gltf_length(root, "extensionsRequired"); i++) {
        const char *name =
            json_string_value(json_array_get(json_object_get(root.json, "extensionsRequired"), i));
        if (!name) {
            gltf_fail(root, "\"extensionsRequired\" must hold strings");
        } else if (!is_accepted(name)) {
            gltf_fail(root, "it needs the extension %s, which is not supported; export it without that",
                      name);
        }
    }
}

bool open_gltf(const mesh_source *source, gltf_document *document) {
    *document = (gltf_document){source};
    gltf_bytes json = {0};
    if (!find_json(document, &json)) {
        return false;
    }
    json_error_t error;
    document->root = json_loadb(json.start, json.size,
                                JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!document->root) {
        bool is_cut = json_error_code(&error) == json_error_premature_end_of_input;
        return FAIL_AT(source, (uint32_t)error.line, "%s: %s",
                       is_cut ? "the file is cut short" : "not valid JSON", error.text);
    }
    if (!check_version(document)) {
        return false;
    }
    check_required_extensions(gltf_root(document));
    document->buffers = zeroed(gltf_length(gltf_root(document), "buffers"), sizeof *document->buffers);
    return !document->failed;
}

void close_gltf(gltf_document *document) {
    for (size_t i = 0; document->buffers && i < gltf_length(gltf_root(document), "buffers"); i++) {
        free(document->buffers[i].start);
    }
    free(document->buffers);
    json_decref(document->root);
}

static gltf_bytes stored_bytes(gltf_object buffer) {
    gltf_document *document = buffer.document;
    const char *uri = json_string_value(json_object_get(buffer.json, "uri"));
    if (!uri && buffer.index == 0 && document->binary_chunk.start) {
        return document->binary_chunk;
    }
    gltf_bytes *loaded = &document->buffers[buffer.index];
    problem why;
    if (!uri) {
        gltf_fail_for_lack(buffer, "\"uri\"");
    } else if (!loaded->start && !load_uri(uri, document->source->path, loaded, &why)) {
        gltf_fail(buffer, "%s", why.text);
    }
    return *loaded;
}

gltf_bytes gltf_buffer_bytes(gltf_object buffer) {
    size_t size = gltf_size(buffer, "byteLength");
    if (buffer.document->failed) {
        return (gltf_bytes){0};
    }
    gltf_bytes stored = stored_bytes(buffer);
    if (stored.size < size) {
        gltf_fail(buffer, "it is cut short: it has %zu of its %zu bytes", stored.size, size);
        return (gltf_bytes){0};
    }
    return (gltf_bytes){stored.start, size};
}
