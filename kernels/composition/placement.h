// Where a part stands in the world, from the transforms above it.
#ifndef RG_PLACEMENT_H
#define RG_PLACEMENT_H

#include "instruction.h"
#include "prepare/prepare.h"

// world = origin + scale * (columns * own). The columns shorten nothing, so a distance in the part's frame,
// times the scale, is a bound on the distance in the world.
typedef struct placement {
    double columns[3][3];
    double duals[3][3]; // The rows of their inverse.
    double origin[3];
    double scale;
    double stretch; // The columns lengthen nothing by more. At 1 they are orthonormal.
    bool is_affine; // There is an RG_TRANSFORM above.
} placement;

#define NO_PLACEMENT {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}, 1, 1, false}

placement rg_placed_by(const placement *at, const rg_node *transform);
placement rg_translated(const placement *at, wide3 by);

// The least and the greatest factor by which an RG_TRANSFORM stretches a length. NaN if it is singular.
typedef struct stretching {
    double least, most;
} stretching;

stretching rg_stretching_of(const rg_node *transform);

wide3 rg_place_direction(const placement *at, wide3 own); // Without the scale.
wide3 rg_place_vector(const placement *at, wide3 own);
wide3 rg_place_point(const placement *at, wide3 own);
rg_box rg_placed_box(const placement *at, wide3 lower, wide3 upper);
rotation rg_turn_of(const placement *at);

// The operands of a node that has many, with each copy of a repetition in turn. A copy's offset is added to
// the placement.
uint32_t rg_operand_count(const rg_node *node);
const rg_node *rg_operand(const rg_node *node, uint32_t index, placement *at);

#endif
