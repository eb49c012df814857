// The solids of a tape, and what builds one.
#ifndef RG_TAPE_H
#define RG_TAPE_H

#include "instruction.h"
#include "prepare.h"

// A convex solid whose span is solved for. Faces that coincide exactly are described by the same numbers and
// go through the same arithmetic, so their crossings are equal and leave no skin between them.
typedef struct solid {
    enum { NOTHING, BALL, HALF_SPACE, BOX, TUBE, CAPPED_TUBE, CAPSULE, ROUNDED_BOX } form;
    int piece_count; // The last two forms are the hull of this many solids, which follow.
    rotation turn;
    rg_vec3 from, to; // A box's corners, points of the caps' planes, or a rounded solid's core.
    rg_vec3
        axis; // Of unit length, and never the negative of another solid's: normal to the caps or the plane.
    bool outside_is_ahead; // A half-space's axis points out of it.
    rg_shape round;        // A sphere or an infinite cylinder.
} solid;

// Where a part stands in the world: world = origin + scale * (columns * own).
typedef struct placement {
    double columns[3][3];
    double origin[3];
    double scale;
} placement;

wide3 rg_place_point(const placement *at, wide3 own);
rotation rg_turn_of(const placement *at);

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
