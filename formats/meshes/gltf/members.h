// Checked access to the JSON of a glTF file.
//
// The first failure is kept as the message. After one, every function still returns a value that is safe to
// use, so callers need look at `failed` only before they touch a buffer or loop at length.
#ifndef FORMATS_MESHES_GLTF_MEMBERS_H
#define FORMATS_MESHES_GLTF_MEMBERS_H

#include "formats/meshes/source.h"

#include <jansson.h>

typedef struct gltf_bytes {
    char *start;
    size_t size;
} gltf_bytes;

typedef struct gltf_document {
    const mesh_source *source;
    json_t *root;
    gltf_bytes binary_chunk; // Of a GLB file.
    gltf_bytes *buffers;     // Those with a URI, once they are loaded.
    bool failed;
} gltf_document;

// A JSON object. Messages name it by the entry of a top-level array that holds it, such as nodes[3].
typedef struct gltf_object {
    gltf_document *document;
    json_t *json; // null if it is absent.
    const char *array;
    size_t index;
} gltf_object;

gltf_object gltf_root(gltf_document *document);

__attribute__((format(printf, 2, 3))) void gltf_fail(gltf_object object, const char *format, ...);

bool gltf_has(gltf_object object, const char *key);

// An object that may be absent.
gltf_object gltf_child(gltf_object object, const char *key);

// The length of an array, or 0 if it is absent; and one of its objects.
size_t gltf_length(gltf_object object, const char *key);
gltf_object gltf_child_at(gltf_object object, const char *key, size_t index);

// A whole number from 0 to 2^32 - 1.
size_t gltf_size(gltf_object object, const char *key);
size_t gltf_size_or(gltf_object object, const char *key, size_t if_absent);

// Leaves the numbers as they are if the array is absent.
void gltf_numbers(gltf_object object, const char *key, double *numbers, size_t count);

// The entry of a top-level array that a member, or an item of a member, gives the index of.
gltf_object gltf_follow(gltf_object object, const char *key, const char *array);
gltf_object gltf_follow_at(gltf_object object, const char *key, size_t index, const char *array);

// Fails, and names the extension if the object has one that might hold what it lacks.
void gltf_fail_for_lack(gltf_object object, const char *lacking);

#endif
