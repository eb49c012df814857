// Scene files: one JSON object that names a shape or an operation, and gives its fields and parts.
#ifndef FORMATS_SCENE_H
#define FORMATS_SCENE_H

#include "json.h"
#include "vocabulary.h"

// A mesh file is a scene too. The caller releases the shape with rg_free_shape.
bool read_scene(const char *path, rg_shape *shape, problem *why);
bool scene_from_json(json_t *scene, const char *path, rg_shape *shape, problem *why);

// False, with the count of open edges, for an open mesh or a composition that has sheets.
bool check_inside(const rg_shape *shape, problem *why);

// Writes the files that scene_to_json names.
bool write_meshes_of(const rg_shape *shape, const char *folder, problem *why);

// A mesh is named by its triangles. A mesh or a composition that holds nothing stands for the scene of a run,
// and is written with no fields.
json_t *scene_to_json(const rg_shape *shape);

json_t *field_to_json(const shape_field *field, const float *numbers);

// On one line, with numbers that read back to the same binary32. The caller frees it.
char *scene_text(const rg_shape *shape);

#endif
