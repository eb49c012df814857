// Scene files: one JSON object that names a shape or an operation, and gives its fields and parts.
#ifndef FORMATS_SCENE_H
#define FORMATS_SCENE_H

#include "json.h"
#include "vocabulary.h"

// The caller releases the shape with rg_free_shape.
bool read_scene(const char *path, rg_shape *shape, problem *why);
bool scene_from_json(json_t *scene, const char *path, rg_shape *shape, problem *why);

// A composition with no tree stands for the scene of a run, and is written as {"shape": "composition"}.
json_t *scene_to_json(const rg_shape *shape);

json_t *field_to_json(const shape_field *field, const float *numbers);

// On one line, with numbers that read back to the same binary32. The caller frees it.
char *scene_text(const rg_shape *shape);

#endif
