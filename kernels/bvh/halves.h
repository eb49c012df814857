// The binary tree from which the wide one is gathered.
#ifndef RG_HALVES_H
#define RG_HALVES_H

#include "bvh.h"

typedef struct halving {
    rg_box boxes[2];
    uint32_t children[2];   // Other halvings, or leaves.
    float costs[BVH_WIDTH]; // Entry k: the least area of wide nodes that brings it down to k + 1 slots.
} halving;

// Returns the root, and fills in its box. There must be room for count - 1 halvings. With `evenly`, each
// split is in the middle of the list, whatever the entries' places.
uint32_t rg_halve(halving *halvings, rg_bvh_entry *entries, uint32_t count, bool evenly, int threads,
                  rg_box *box);

// The least cost of bringing both halves down to this many slots, and the first half's share of them.
float rg_share_slots(const halving *halvings, const halving *h, int slots, int *first_share);

#endif
