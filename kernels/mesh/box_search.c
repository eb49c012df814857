// The triangles near a box, for work that is done once and in double.
#include "inside.h"

static unsigned slots_meeting(const rg_bvh_node *node, const rg_box *box) {
    unsigned slots = 0;
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        bool meets = true;
        for (int axis = 0; axis < 3; axis++) {
            meets &= node->lower[axis][slot] <= box->upper[axis];
            meets &= node->upper[axis][slot] >= box->lower[axis];
        }
        slots |= (unsigned)meets << slot;
    }
    return slots & node->used;
}

static bool triangle_meets(const float *rows, size_t count, const rg_box *box) {
    bool meets = true;
    for (size_t axis = 0; axis < 3; axis++) {
        float a = rows[axis * count];
        float b = rows[(3 + axis) * count];
        float c = rows[(6 + axis) * count];
        meets &= (a <= box->upper[axis]) | (b <= box->upper[axis]) | (c <= box->upper[axis]);
        meets &= (a >= box->lower[axis]) | (b >= box->lower[axis]) | (c >= box->lower[axis]);
    }
    return meets;
}

static void search_leaf(shells *s, const box_search *search, const rg_box *box, uint32_t leaf) {
    size_t first = leaf_first(leaf);
    for (size_t i = 0; i < leaf_count(leaf); i++) {
        uint32_t triangle = s->mesh->triangles[first + i];
        if (triangle_meets(s->mesh->coordinates + 9 * first + i, leaf_count(leaf), box) &&
            is_original(s, triangle)) {
            search->visit(search->context, triangle);
        }
    }
}

static void search_node(shells *s, const box_search *search, const rg_box *box, uint32_t index) {
    const rg_bvh_node *node = &s->mesh->tree.nodes[index];
    for (unsigned slots = slots_meeting(node, box); slots && spend(s, BVH_WIDTH); slots &= slots - 1) {
        int slot = __builtin_ctz(slots);
        if (search->patches && search->patches[(size_t)index * BVH_WIDTH + (size_t)slot] == search->skipped) {
            continue;
        }
        (node->children[slot] & BVH_LEAF ? search_leaf : search_node)(s, search, box, node->children[slot]);
    }
}

// Rounding is monotonic, so the rounded box meets every box of binary32 numbers that the given one does.
void rg_search_box(shells *s, const box_search *search) {
    rg_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lower[axis] = (float)(axis_of(search->lower, axis) * s->mesh->prepared.per_unit);
        box.upper[axis] = (float)(axis_of(search->upper, axis) * s->mesh->prepared.per_unit);
    }
    search_node(s, search, &box, 0);
}
