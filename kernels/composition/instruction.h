// A composition as the queries see it: one flat array of instructions, each followed by its operands.
// Transforms, complements and offsets have been pushed into the instructions that they act on.
#ifndef RG_INSTRUCTION_H
#define RG_INSTRUCTION_H

#include "bvh/bvh.h"

#include <raygauge/compose.h>

// A matrix, as rows, that takes world directions to a part's own and lengthens none. It is orthogonal unless
// the part is stretched. Its transpose takes the part's normals to the world's.
typedef struct rotation {
    bool needed;
    rg_vec3 rows[3];
} rotation;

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
    rotation turn;
    float stretch;  // Its value may be less than its distance by this factor.
    rg_vec3 vector; // An elongation's reach; noise's frequency, amplitude and octaves.
    rg_shape shape;
    RG_MEMORY const rg_custom *custom;
    RG_MEMORY rg_bvh *tree; // Over a union's operands, if they are many. It lists those that it leaves out.

    // For exact queries:
    bool marched;       // It is marched as a whole.
    bool has_marched;   // It, or something in it, is.
    bool has_two_spans; // Its solids are tori, or a quadric.
    rg_quality quality;
    float per_slope; // Its surface is no nearer than its value times this. 0 if nothing is known.
    uint32_t primitive;
    int32_t solids[2]; // Indices of its solid, and of a shell's hollow.
    int32_t cache;     // The first of its slots for spans, or -1.
    rg_box box;        // Of a leaf's or a custom value's own solid.

    // For a part that has a state of its own, before `sign` turns it inside out:
    rg_box reach;
    bool is_loose;         // Its faces need not have the numbers of those that they coincide with.
    bool is_curved;        // It is a solid with a face that is not flat.
    bool rounds_origin;    // A ray's origin is rounded on its way into the part's frame.
    float span_of_numbers; // The longest length among the part's own numbers, in world units.
    // If it is so far from (0, 0, 0) that the world's coordinates blur it, a ball about it; else zeros.
    rg_vec3 centre;
    float far_radius;
    bool blurs_alone; // It counts as two far parts.
    // If it is marched:
    bool is_bounded;
    float scale;
} instruction;

typedef struct rg_tape {
    RG_MEMORY instruction *code;
    RG_MEMORY struct solid *solids;
    // If two parts or more are far: the same tape with each part measured from its centre. See lost_walls.h.
    RG_MEMORY struct rg_tape *centred;
    RG_MEMORY struct centred_mesh *meshes; // Those that a centred tape owns.
    uint32_t length, solid_count;
    float largest_scale; // Of any marched part.
    rg_vec3 centre;      // The point of its box that is nearest to (0, 0, 0).
    float least_extent;  // Of any part but a plane or a quadric.
    bool has_trees, has_solid;
    bool has_cuts, has_loose_parts;
    float farthest_look; // A bound that looked farther ahead would have to ask too many of a tree's operands.
    bool is_cloud;       // It is one union or blend of many operands, each in a box,
    bool is_ball_cloud;  // or one union of many balls.
    bool is_all_cached;  // It is nothing but unions of convex leaves that have slots for their spans.
} rg_tape;

#endif
