// Scene files: one JSON object that names a shape and gives its fields.
#ifndef FORMATS_SCENE_H
#define FORMATS_SCENE_H

#include "json.h"

#include <raygauge/shape.h>

// A field is a vector of 3 numbers or a single one. They follow each other as in rg_definition.
typedef struct shape_field {
    const char *name;
    int numbers;
    bool is_direction; // It does not move or scale with the scene.
} shape_field;

// Ends with a field that has no name.
const shape_field *shape_fields(rg_kind kind);
int shape_number_count(rg_kind kind);

const char *shape_name(rg_kind kind);
bool find_shape(const char *name, rg_kind *kind, problem *why);

bool read_scene(const char *path, rg_shape *shape, problem *why);
bool scene_from_json(json_t *scene, const char *path, rg_shape *shape, problem *why);
json_t *scene_to_json(const rg_shape *shape);

// On one line, with numbers that read back to the same binary32. The caller frees it.
char *scene_text(const rg_shape *shape);

#endif
