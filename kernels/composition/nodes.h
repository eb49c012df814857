#ifndef RG_NODES_H
#define RG_NODES_H

#include <raygauge/compose.h>

// Returns the first problem, or null; and how many nodes there are once copies are written out.
const char *rg_check_tree(const rg_node *node, int depth, double *written_out);

// Returns false if memory runs out. The copy must be freed either way.
bool rg_copy_tree(rg_node *copy, const rg_node *node);
void rg_free_tree(rg_node *copy);

// The least of its shapes' diagonals, in the node's own units. Infinite if nothing in it has a size.
double rg_smallest_feature(const rg_node *node);

// It borrows a mesh.
rg_shape rg_shape_of_leaf(const rg_node *leaf);

#endif
