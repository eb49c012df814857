// Gathering the binary tree into wide nodes.
#include "boxes.h"
#include "halves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct gatherer {
    const halving *halvings;
    rg_bvh_node *nodes; // null while they are only being counted.
    uint32_t node_count;
} gatherer;

void *rg_allocate_for_tracing(size_t bytes) {
    const size_t large_page = (size_t)2 << 20;
    size_t alignment = bytes >= large_page ? large_page : 64;
    void *memory = nullptr;
    if (posix_memalign(&memory, alignment, bytes) != 0) {
        return nullptr;
    }
#ifdef MADV_HUGEPAGE
    if (bytes >= large_page) {
        madvise(memory, bytes / large_page * large_page, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

static void clear_node(rg_bvh_node *node) {
    memset(node, 0, sizeof *node);
    for (int i = 0; i < 3 * BVH_WIDTH; i++) {
        node->lower[i / BVH_WIDTH][i % BVH_WIDTH] = INFINITY;
        node->upper[i / BVH_WIDTH][i % BVH_WIDTH] = -INFINITY;
    }
}

static void add_slot(rg_bvh_node *node, const rg_box *box, uint32_t child) {
    int slot = __builtin_ctz(~node->used);
    for (int axis = 0; axis < 3; axis++) {
        node->lower[axis][slot] = box->lower[axis];
        node->upper[axis][slot] = box->upper[axis];
    }
    node->children[slot] = child;
    node->used |= 1U << slot;
}

static void spread(const halving *halvings, rg_bvh_node *node, const halving *h, int slots) {
    int shares[2];
    rg_share_slots(halvings, h, slots, &shares[0]);
    shares[1] = slots - shares[0];
    for (int half = 0; half < 2; half++) {
        uint32_t child = h->children[half];
        if (child & BVH_LEAF || !(halvings[child].costs[shares[half] - 1] < halvings[child].costs[0])) {
            add_slot(node, &h->boxes[half], child);
        } else {
            spread(halvings, node, &halvings[child], shares[half]);
        }
    }
}

// Returns the most slots that can be waiting in a traversal from here.
static int gather(gatherer *g, uint32_t root, const rg_box *box) {
    uint32_t index = g->node_count++;
    rg_bvh_node node;
    clear_node(&node);
    if (root & BVH_LEAF) {
        add_slot(&node, box, root);
    } else {
        spread(g->halvings, &node, &g->halvings[root], BVH_WIDTH);
    }
    int used = __builtin_ctz(~node.used);
    int deepest = 0;
    for (int slot = 0; slot < used; slot++) {
        uint32_t child = node.children[slot];
        if (!(child & BVH_LEAF)) {
            node.children[slot] = g->node_count;
            int below = gather(g, child, nullptr);
            deepest = below > deepest ? below : deepest;
        }
    }
    if (g->nodes) {
        g->nodes[index] = node;
    }
    return used + deepest;
}

bool rg_build_bvh(rg_bvh *tree, rg_bvh_entry *entries, uint32_t count, int threads) {
    // Only about a tenth of these are ever touched.
    halving *halvings = malloc(count * sizeof *halvings);
    tree->nodes = nullptr;
    for (int evenly = 0; halvings && evenly < 2; evenly++) {
        uint32_t root = rg_halve(halvings, entries, count, evenly, threads, &tree->box);
        gatherer counting = {halvings, nullptr, 0};
        // Sizes that grow in a long geometric series make too deep a tree. An even one is at most seven nodes
        // deep.
        if (gather(&counting, root, &tree->box) <= BVH_STACK - 2 * BVH_WIDTH) {
            tree->node_count = counting.node_count;
            tree->nodes = rg_allocate_for_tracing(tree->node_count * sizeof *tree->nodes);
            gather(&(gatherer){halvings, tree->nodes, 0}, root, &tree->box);
            break;
        }
    }
    free(halvings);
    return tree->nodes != nullptr;
}

static void fill_with_items(rg_bvh_node *node, const rg_bvh_item *items, const rg_bvh_entry *entries,
                            uint32_t leaf) {
    clear_node(node);
    for (uint32_t slot = 0; slot < leaf_count(leaf); slot++) {
        const rg_bvh_item *item = &items[entries[leaf_first(leaf) + slot].id];
        add_slot(node, &item->core, item->id);
        node->radius[slot] = item->radius;
        node->balls |= (uint32_t)item->is_ball << slot;
    }
    node->items = node->used;
}

static bool hang_items(rg_bvh *tree, const rg_bvh_item *items, const rg_bvh_entry *entries) {
    uint32_t inner = tree->node_count;
    size_t all = 1;
    for (uint32_t i = 0; i < inner; i++) {
        all += (size_t)__builtin_popcount(tree->nodes[i].used);
    }
    rg_bvh_node *nodes = rg_allocate_for_tracing(all * sizeof *nodes);
    for (uint32_t i = 0; nodes && i < inner; i++) {
        nodes[i] = tree->nodes[i];
        for (uint32_t *child = nodes[i].children; child < nodes[i].children + BVH_WIDTH; child++) {
            if (*child & BVH_LEAF) {
                fill_with_items(&nodes[tree->node_count], items, entries, *child);
                *child = tree->node_count++;
            }
        }
    }
    free(tree->nodes);
    tree->nodes = nodes;
    return nodes != nullptr;
}

bool rg_build_item_bvh(rg_bvh *tree, const rg_bvh_item *items, uint32_t count) {
    rg_bvh_entry *entries = calloc(count, sizeof *entries);
    for (uint32_t i = 0; entries && i < count; i++) {
        rg_box box = rg_box_grown(items[i].core, items[i].radius);
        memcpy(entries[i].lower, box.lower, sizeof box.lower);
        memcpy(entries[i].upper, box.upper, sizeof box.upper);
        entries[i].id = i;
    }
    bool built = entries && rg_build_bvh(tree, entries, count, 1) && hang_items(tree, items, entries);
    free(entries);
    return built;
}
