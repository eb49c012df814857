// A bounding volume hierarchy whose nodes hold sixteen boxes, one per lane.
#ifndef RG_BVH_H
#define RG_BVH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rg_box {
    float lower[3], upper[3];
} rg_box;

enum { BVH_WIDTH = 16, BVH_STACK = 8 * BVH_WIDTH };

// An item is a box with rounded edges, so that a ball is described exactly: a point and a radius.
typedef struct rg_bvh_item {
    rg_box core;
    float radius;
    uint32_t id;
    bool is_ball; // Its value is its distance from here, and nothing else need be asked.
} rg_bvh_item;

typedef struct rg_bvh_node {
    _Alignas(64) float lower[3][BVH_WIDTH];
    float upper[3][BVH_WIDTH], radius[BVH_WIDTH];
    uint32_t children[BVH_WIDTH];
    uint32_t used, items, balls; // One bit for each slot. A slot that is no item is a node.
} rg_bvh_node;

typedef struct rg_bvh {
    rg_bvh_node *nodes; // The root is the first.
    uint32_t node_count;
    rg_box box;
    uint32_t *loose; // Ids that have no box.
    uint32_t loose_count;
} rg_bvh;

// Reorders the items. Returns false if memory runs out.
bool rg_build_bvh(rg_bvh *tree, rg_bvh_item *items, uint32_t count);

rg_box rg_box_hull(rg_box a, rg_box b);
rg_box rg_box_grown(rg_box box, double by); // Rounded outward.
bool rg_box_is_bounded(rg_box box);
double rg_box_diagonal(rg_box box);

#endif
