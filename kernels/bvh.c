#include "bvh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

rg_box rg_box_hull(rg_box a, rg_box b) {
    for (int i = 0; i < 3; i++) {
        a.lower[i] = fminf(a.lower[i], b.lower[i]);
        a.upper[i] = fmaxf(a.upper[i], b.upper[i]);
    }
    return a;
}

rg_box rg_box_grown(rg_box box, double by) {
    for (int i = 0; i < 3 && by > 0; i++) {
        box.lower[i] = nextafterf((float)(box.lower[i] - by), -INFINITY);
        box.upper[i] = nextafterf((float)(box.upper[i] + by), INFINITY);
    }
    return box;
}

double rg_box_diagonal(rg_box box) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += ((double)box.upper[i] - box.lower[i]) * ((double)box.upper[i] - box.lower[i]);
    }
    return sqrt(sum);
}

bool rg_box_is_bounded(rg_box box) {
    return isfinite(rg_box_diagonal(box));
}

static rg_box hull_of(const rg_bvh_item *items, uint32_t count) {
    rg_box hull = rg_box_grown(items[0].core, items[0].radius);
    for (uint32_t i = 1; i < count; i++) {
        hull = rg_box_hull(hull, rg_box_grown(items[i].core, items[i].radius));
    }
    return hull;
}

static int compare_on(const rg_bvh_item *a, const rg_bvh_item *b, int axis) {
    float first = a->core.lower[axis] + a->core.upper[axis];
    float second = b->core.lower[axis] + b->core.upper[axis];
    return first != second ? (first > second) - (first < second) : (a->id > b->id) - (a->id < b->id);
}

static int by_x(const void *a, const void *b) {
    return compare_on(a, b, 0);
}
static int by_y(const void *a, const void *b) {
    return compare_on(a, b, 1);
}
static int by_z(const void *a, const void *b) {
    return compare_on(a, b, 2);
}

static uint32_t build_node(rg_bvh *tree, rg_bvh_item *items, uint32_t count);

static void fill_slot(rg_bvh *tree, uint32_t index, int slot, rg_bvh_item *items, uint32_t count) {
    rg_bvh_item entry =
        count == 1 ? items[0] : (rg_bvh_item){hull_of(items, count), .id = build_node(tree, items, count)};
    rg_bvh_node *node = &tree->nodes[index];
    for (int axis = 0; axis < 3; axis++) {
        node->lower[axis][slot] = entry.core.lower[axis];
        node->upper[axis][slot] = entry.core.upper[axis];
    }
    node->radius[slot] = entry.radius;
    node->children[slot] = entry.id;
    node->used |= 1U << slot;
    node->items |= (uint32_t)(count == 1) << slot;
    node->balls |= (uint32_t)entry.is_ball << slot;
}

// Halves the items across their longest extent until each share fits one slot. Shares are as full as they can
// be, which keeps the tree shallow.
static void fill_slots(rg_bvh *tree, uint32_t index, int first_slot, rg_bvh_item *items, uint32_t count,
                       uint32_t per_slot) {
    uint32_t slots = (count + per_slot - 1) / per_slot;
    if (slots == 1) {
        fill_slot(tree, index, first_slot, items, count);
        return;
    }
    rg_box hull = hull_of(items, count);
    int axis = hull.upper[0] - hull.lower[0] > hull.upper[1] - hull.lower[1] ? 0 : 1;
    axis = hull.upper[axis] - hull.lower[axis] > hull.upper[2] - hull.lower[2] ? axis : 2;
    qsort(items, count, sizeof *items, axis == 0 ? by_x : axis == 1 ? by_y : by_z);
    uint32_t first = slots / 2 * per_slot;
    fill_slots(tree, index, first_slot, items, first, per_slot);
    fill_slots(tree, index, first_slot + (int)(slots / 2), items + first, count - first, per_slot);
}

static uint32_t build_node(rg_bvh *tree, rg_bvh_item *items, uint32_t count) {
    uint32_t index = tree->node_count++;
    memset(&tree->nodes[index], 0, sizeof *tree->nodes);
    uint32_t per_slot = 1;
    while (per_slot * BVH_WIDTH < count) {
        per_slot *= BVH_WIDTH;
    }
    fill_slots(tree, index, 0, items, count, per_slot);
    return index;
}

bool rg_build_bvh(rg_bvh *tree, rg_bvh_item *items, uint32_t count) {
    // Each level has at most one node that is not full.
    tree->nodes =
        aligned_alloc(_Alignof(rg_bvh_node), (count / (BVH_WIDTH - 1) + BVH_WIDTH) * sizeof *tree->nodes);
    tree->node_count = 0;
    if (tree->nodes) {
        tree->box = hull_of(items, count);
        build_node(tree, items, count);
    }
    return tree->nodes != NULL;
}
