// Opening a glTF 2 file, as JSON or as GLB, and loading its buffers.
#ifndef FORMATS_MESHES_GLTF_DOCUMENT_H
#define FORMATS_MESHES_GLTF_DOCUMENT_H

#include "members.h"

// Refuses other versions, and required extensions that are not supported. The caller closes the document,
// even on failure.
bool open_gltf(const mesh_source *source, gltf_document *document);
void close_gltf(gltf_document *document);

// A buffer is loaded when it is first asked for, so one that holds only images or animations may be missing.
gltf_bytes gltf_buffer_bytes(gltf_object buffer);

#endif
