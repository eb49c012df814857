// The bounding volume hierarchy of meshes and of unions. A node holds sixteen boxes, one per lane.
#ifndef RG_BVH_H
#define RG_BVH_H

#include <raygauge/shape.h>

typedef struct rg_box {
    float lower[3], upper[3];
} rg_box;

// No traversal has more than BVH_STACK - BVH_WIDTH slots waiting.
enum { BVH_WIDTH = 16, BVH_STACK = 160 };

// What a tree is built over.
typedef struct rg_bvh_entry {
    float lower[3];
    uint32_t id;
    float upper[3], unused;
} rg_bvh_entry;

// A child is a node's index, or a leaf: a run of up to sixteen entries.
#define BVH_LEAF 0x80000000U

static inline uint32_t leaf_of(uint32_t first, uint32_t count) {
    return BVH_LEAF | first << 4 | (count - 1);
}
static inline uint32_t leaf_first(uint32_t leaf) {
    return (leaf & ~BVH_LEAF) >> 4;
}
static inline uint32_t leaf_count(uint32_t leaf) {
    return (leaf & 15) + 1;
}

// A slot that is not used has a box from infinity down to minus infinity.
typedef struct rg_bvh_node {
    _Alignas(64) float lower[3][BVH_WIDTH];
    float upper[3][BVH_WIDTH];
    uint32_t children[BVH_WIDTH];
    // Only a union's tree needs the rest:
    float radius[BVH_WIDTH];
    uint32_t used, items, balls; // One bit for each slot. A slot that is no item is a node.
} rg_bvh_node;

typedef struct rg_bvh {
    RG_MEMORY rg_bvh_node *nodes; // The root is the first.
    uint32_t node_count;
    rg_box box;
    RG_MEMORY uint32_t *loose; // Ids that have no box.
    uint32_t loose_count;
} rg_bvh;

// What a ray must know of a tree's coordinates. The unit is a power of two, and the rest is in that unit.
typedef struct tree_frame {
    float unit, per_unit;
    rg_vec3 centre;
    float reach; // From the centre to any point in the tree, summed over the axes.
} tree_frame;

// Reorders the entries, of which there must be one at least. Returns false if memory runs out. The tree is
// the same for any number of threads.
bool rg_build_bvh(rg_bvh *tree, rg_bvh_entry *entries, uint32_t count, int threads);

// An item is a box with rounded edges, so that a ball is described exactly: a point and a radius.
typedef struct rg_bvh_item {
    rg_box core;
    float radius;
    uint32_t id;
    bool is_ball; // Its value is its distance from here, and nothing else need be asked.
} rg_bvh_item;

// The same tree, with a node of items in place of each leaf.
bool rg_build_item_bvh(rg_bvh *tree, const rg_bvh_item *items, uint32_t count);

// On cache lines, and on large pages if it is large. Release it with free().
void *rg_allocate_for_tracing(size_t bytes);

#endif
