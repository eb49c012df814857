// A composition as the queries see it: one flat array of instructions, each followed by its operands.
// Transforms, complements and offsets have been pushed into the instructions that they act on.
#ifndef RG_TAPE_H
#define RG_TAPE_H

#include "bvh/bvh.h"
#include "prepare.h"

#include <raygauge/compose.h>

// An orthogonal matrix, as rows, that takes world directions to a part's own.
typedef struct turn {
    bool needed;
    rg_vec3 rows[3];
} turn;

// A convex solid whose span is solved for. Faces that coincide exactly are described by the same numbers and
// go through the same arithmetic, so their crossings are equal and leave no skin between them.
typedef struct solid {
    enum { NOTHING, BALL, HALF_SPACE, BOX, TUBE, CAPPED_TUBE, CAPSULE, ROUNDED_BOX } form;
    int piece_count; // The last two forms are the hull of this many solids, which follow.
    turn turn;
    rg_vec3 from, to; // A box's corners, points of the caps' planes, or a rounded solid's core.
    rg_vec3
        axis; // Of unit length, and never the negative of another solid's: normal to the caps or the plane.
    bool outside_is_ahead; // A half-space's axis points out of it.
    rg_shape round;        // A sphere or an infinite cylinder.
} solid;

typedef enum opcode {
    OP_LEAF,
    OP_NOISE,
    OP_CUSTOM,
    OP_LEAST,
    OP_BLEND,
    OP_SHELL,
    OP_ELONGATE,
    OP_SUM
} opcode;

enum { CACHED_SPANS = 96 };

typedef struct instruction {
    opcode op;
    uint32_t end;    // The index after its last operand.
    float sign, add; // Its value is sign * (what the operation gives) + add.
    float amount;    // A blend's radius, a sum's weight, or the scale of an instruction with no operands.
    float per_scale; // Its own point is per_scale * turn * point - shift.
    rg_vec3 shift;
    turn turn;
    rg_vec3 vector; // An elongation's reach; noise's frequency, amplitude and octaves.
    rg_shape shape;
    const rg_custom *custom;
    rg_bvh *tree; // Over a union's operands, if they are many. It lists those that it leaves out.

    // For exact queries:
    bool marched;     // It is marched as a whole.
    bool has_marched; // It, or something in it, is.
    rg_quality quality;
    float per_slope; // Its surface is no nearer than its value times this. 0 if nothing is known.
    uint32_t primitive;
    int32_t solids[2]; // Indices of its solid, and of a shell's hollow.
    int32_t cache;     // The first of its slots for spans, or -1.
    rg_box box;        // Of a leaf's or a custom value's own solid.

    // For a marched part, before `sign` turns it inside out:
    rg_box reach;
    bool is_bounded;
    float scale;
} instruction;

typedef struct rg_tape {
    instruction *code;
    solid *solids;
    uint32_t length, solid_count;
    float largest_scale; // Of any marched part.
    bool has_trees, has_solid;
    bool is_ball_cloud; // It is one union of many balls, and nothing else.
    bool is_all_cached; // It is nothing but unions of leaves that have slots for their spans.
} rg_tape;

// Where a part stands in the world: world = origin + scale * (columns * own).
typedef struct placement {
    double columns[3][3];
    double origin[3];
    double scale;
} placement;

wide3 rg_place_point(const placement *at, wide3 own);
turn rg_turn_of(const placement *at);

// The solids that a leaf needs when its surface is moved outward by `growth`; 0 if it has no exact method.
int rg_solid_count(rg_kind kind, bool grown);
void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth);

// Gives tilted faces that coincide the same numbers. Returns false if memory runs out.
bool rg_share_faces(rg_tape *tape);

// A box about the points where polarity * value <= level. With `as_floor`, the value is also nowhere less
// than the box's own signed distance.
rg_box rg_level_box(const instruction *code, uint32_t at, int polarity, double level, bool as_floor);

// The greatest size of one octave of noise, for an amplitude of 1.
#define NOISE_BOUND 1.05

// Its greatest slope, for a wavelength of 1, is 3.75: mid-cell, with the worst gradient at every corner.
#define NOISE_SLOPE 3.8

#endif
