// The names of shapes, operations and their fields.
#ifndef FORMATS_VOCABULARY_H
#define FORMATS_VOCABULARY_H

#include "base/problem.h"
#include "catalogue/catalogue.h"

#include <raygauge/compose.h>

// It ends with a field that has no name.
const shape_field *node_fields(const rg_node *node);
const char *node_name(const rg_node *node);

bool find_shape(const char *name, rg_kind *kind, problem *why);

// Sets the node's operation, and a leaf's kind.
bool find_node(const char *name, rg_node *node, problem *why);

#endif
