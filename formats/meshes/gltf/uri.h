// The bytes that a glTF buffer's URI stands for.
#ifndef FORMATS_MESHES_GLTF_URI_H
#define FORMATS_MESHES_GLTF_URI_H

#include "members.h"

// Takes base64 data, or a path from the folder of the glTF file. The caller frees the bytes, even on failure.
bool load_uri(const char *uri, const char *gltf_path, gltf_bytes *bytes, problem *why);

#endif
