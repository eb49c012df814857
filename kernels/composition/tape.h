// The solids of a tape, and what builds one.
#ifndef RG_TAPE_H
#define RG_TAPE_H

#include "instruction.h"
#include "prepare/prepare.h"

// A point that binary32 may not hold, such as a corner of a rounded box's core. The rest is zero unless
// rounding it would break the bound, as it would for a small solid far from (0, 0, 0).
typedef struct fine_point {
    rg_vec3 rounded, rest;
} fine_point;

// All but the torus are convex.
typedef enum solid_form {
    NOTHING,
    BALL,
    HALF_SPACE,
    BOX,
    TUBE,
    CAPPED_TUBE,
    NAPPE,
    CONE,
    TORUS,
    // These are the points near a core, and are followed by their pieces:
    CAPSULE,          // a capped tube and two balls;
    ROUNDED_CYLINDER, // the sharp cylinder about it and two tori;
    ROUNDED_BOX       // the sharp box about it, a tube for each edge and a ball for each corner.
} solid_form;

enum { SHARP_PIECE = 1, FIRST_RIM = 2, FIRST_EDGE = 2, FIRST_CORNER = FIRST_EDGE + 12 };

// A solid whose spans are solved for. Faces that coincide exactly are described by the same numbers and go
// through the same arithmetic, so their crossings are equal and leave no skin between them.
typedef struct solid {
    solid_form form;
    int piece_count;
    rotation turn;
    fine_point from, to; // A box's corners, points of the caps' planes, or a rounded solid's core.
    rg_vec3
        axis; // Of unit length, and never the negative of another solid's: normal to the caps or the plane.
    bool outside_is_ahead; // A half-space's axis points out of it.
    rg_shape round;        // Of its sphere, tube, cone or torus. A rounded cylinder has its core's tube.
    rg_vec3 round_rest;    // The rest of that one's anchor, in its frame and unit.
    float core_radius;     // Of a rounded cylinder.
    float per_rounding;    // The inverse of a rounded solid's distance from its core.
} solid;

// Bit k of a corner's number says that it is on the upper side along axis k. An edge along an axis is
// numbered by the sides that it is on along the next two.
static inline int edge_through(int corner, int axis) {
    return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

// Where a part stands in the world: world = origin + scale * (columns * own).
typedef struct placement {
    double columns[3][3];
    double origin[3];
    double scale;
} placement;

wide3 rg_place_point(const placement *at, wide3 own);
rotation rg_turn_of(const placement *at);

// The most solids that a leaf needs when its surface is moved outward by `growth`; 0 if that has no exact
// method.
int rg_solid_count(rg_kind kind, double growth);
void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth);

static inline bool is_along_an_axis(wide3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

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
