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
    AFFINE,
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
    double by[3]; // Of a MOVE or an AFFINE.
    // A LEAST's blend radius, what a LOWER subtracts, a SUM's divisor, a SCALE's factor, or an AFFINE's
    // least.
    double amount;
    double stretch;      // An AFFINE's greatest factor over its least.
    bounding_ball floor; // In its parent's frame, the value is nowhere less than the signed distance to this.
    bounding_ball reach; // In its parent's frame, it holds every leaf that may be an instance.
    bool has_solid, has_instance; // Among its leaves.
    uint32_t primitive;
    double scale;     // Above 0 if it is marched as a whole.
    double steepness; // The greatest rate of change of its value.
    bool no_distance;
    bool is_wall;    // A leaf with flat faces, or a shell, that is not marched.
    double thinnest; // Of any wall in it, in world units.
    body cached;     // A leaf's body, or the inverse of a TURN or an AFFINE as the frame. Only doubles can be
                     // kept.
} part;

#define make_part_body TYPED(make_part_body)
#define body_of TYPED(body_of)
#define least_factor TYPED(least_factor)
#define set_factors TYPED(set_factors)
#define direction_within TYPED(direction_within)
#define blurred_normal TYPED(blurred_normal)
#define normal_in_world TYPED(normal_in_world)

static inline bool is_map(const part *p) {
    return p->op >= MOVE && p->op <= AFFINE;
}

static inline bool has_matrix(const part *p) {
    return p->op == TURN || p->op == AFFINE;
}

static inline vec offset_of(const part *p) {
    return (vec){exact(p->by[0]), exact(p->by[1]), exact(p->by[2])};
}

// Of a leaf, or of a part that has a matrix.
void make_part_body(const part *p, body *b);
const body *body_of(const part *p, body *room);

// By which the node scales a value.
double least_factor(const rg_node *node);

// The amount and the stretch of an RG_TRANSFORM.
void set_factors(part *p, const rg_node *transform);

// A direction as the part's operands see it. `matrix` is the part's body, if it has one.
vec direction_within(const part *p, const body *matrix, vec direction);

// Holds the unit normal, in the part's frame, of every normal in the world whose components are within 4u
// times `factor` of the given one's: a rounding for each of its three terms, and one for its length.
vec blurred_normal(const part *p, rg_vec3 given, double factor);

// From the frame that a part stands in. It does not keep the length.
vec normal_in_world(const part *p, vec own);

#endif
