// A block of rays on their way through a tree, and one visit to a node by each of a list of them.
#ifndef RG_NODE_ROUNDS_H
#define RG_NODE_ROUNDS_H

#include "visits.h"

enum { ROUND_RAYS = 128, NODE_LINES = 7 };

typedef struct traversal_block {
    prepared_ray ready[ROUND_RAYS / LANES];
    mesh_traversal traversals[ROUND_RAYS];
    node_stack stacks[ROUND_RAYS];
} traversal_block;

typedef struct ray_list {
    uint8_t rays[ROUND_RAYS + 1];
} ray_list;

INLINE mesh_traversal traversal_of(const traversal_block *b, size_t ray) {
    mesh_traversal w = b->traversals[ray];
    w.ray = &b->ready[ray / LANES];
    w.lane = (int)(ray % LANES);
    return w;
}

INLINE void fetch(const void *from, size_t lines) {
#pragma GCC unroll 9
    for (size_t line = 0; line < lines; line++) {
        __builtin_prefetch((const char *)from + 64 * line, 0, 2);
    }
}

INLINE void visit_nodes(traversal_block *b, const rg_bvh_node *nodes, const ray_list *at_node, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mesh_traversal w = traversal_of(b, at_node->rays[i]);
        visit_node(&w, &nodes[w.next]);
        b->traversals[at_node->rays[i]].depth = w.depth;
        b->traversals[at_node->rays[i]].next = w.next;
    }
}

// The rays that have just been at nodes or at leaves, onto the lists of what each needs next.
INLINE void sort_out(const traversal_block *b, const uint8_t *rays, size_t count, ray_list *at_node,
                     size_t *nodes, ray_list *at_leaf, size_t *leaves) {
    for (size_t i = 0; i < count; i++) {
        uint8_t ray = rays[i];
        uint32_t child = b->traversals[ray].next;
        at_node->rays[*nodes] = at_leaf->rays[*leaves] = ray;
        *nodes += (int32_t)child > 0;
        *leaves += child >> 31;
    }
}

#endif
