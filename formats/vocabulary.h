// The names of shapes, operations and their fields.
#ifndef FORMATS_VOCABULARY_H
#define FORMATS_VOCABULARY_H

#include "base/problem.h"

#include <raygauge/compose.h>

// A field is a vector of 3 numbers or a single one. They follow each other as in rg_definition and rg_node.
typedef struct shape_field {
    const char *name;
    int numbers;
    bool is_direction; // Or an angle: it does not move or scale with the scene.
} shape_field;

// Each ends with a field that has no name.
const shape_field *shape_fields(rg_kind kind);
const shape_field *node_fields(const rg_node *node);
int shape_number_count(rg_kind kind);

const char *shape_name(rg_kind kind);
const char *node_name(const rg_node *node);

bool find_shape(const char *name, rg_kind *kind, problem *why);

// Sets the node's operation, and a leaf's kind.
bool find_node(const char *name, rg_node *node, problem *why);

#endif
