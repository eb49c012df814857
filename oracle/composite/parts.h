// The oracle's own form of a composition: a tree of few operations, with balls that let a union skip far
// parts. It is made from the nodes as they were given, and shares nothing with the kernels' tape.
#ifndef ORACLE_PARTS_H
#define ORACLE_PARTS_H

#include "oracle/geometry.h"

#include <raygauge/compose.h>
#include <raygauge/march.h>

typedef enum part_op {
    LEAF,
    ABSENT, // A sheet, which is judged apart from the solid.
    NOISE,
    NEGATE,
    MOVE,
    TURN,
    SCALE,
    LOWER,
    SHELL,
    LEAST,
    GROUP,
    ELONGATE,
    SUM
} part_op;

typedef struct bounding_ball {
    double centre[3], radius; // An infinite radius: there is none.
} bounding_ball;

typedef struct aligned_box {
    double lower[3], upper[3];
} aligned_box;

static inline double diagonal_of(const aligned_box *box) {
    return hypot(hypot(box->upper[0] - box->lower[0], box->upper[1] - box->lower[1]),
                 box->upper[2] - box->lower[2]);
}

typedef struct part {
    part_op op;
    const rg_node *node;
    struct part *parent, *children;
    size_t count;
    double by[3];  // Of a MOVE.
    double amount; // A LEAST's blend radius, what a LOWER subtracts, a SCALE's factor or a SUM's divisor.
    bounding_ball floor; // In its parent's frame, the value is nowhere less than the signed distance to this.
    uint32_t primitive;
    double scale;     // Above 0 if it is marched as a whole.
    double steepness; // The greatest rate of change of its value.
    bool no_distance;
    bool is_wall;    // A leaf with flat faces, or a shell, that is not marched.
    double thinnest; // Of any wall in it, in world units.
    body cached;     // A leaf's body, or a turn's matrix as the frame. Only doubles can be kept.
} part;

#define make_part_body TYPED(make_part_body)
#define body_of TYPED(body_of)

// Of a leaf, or of a turn.
void make_part_body(const part *p, body *b);
const body *body_of(const part *p, body *room);

#endif
