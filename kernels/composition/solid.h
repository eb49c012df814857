// The solids that a composition solves for. Each shape says which it is made of, so that faces which coincide
// get the same numbers.
#ifndef RG_SOLID_H
#define RG_SOLID_H

#include "placement.h"

// All but the torus and a quadric are convex.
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
    WHOLE_SHAPE, // It is solved by the leaf's own routine.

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
    // A rest is zero unless rounding would break the bound, as it would for a small solid far from (0, 0, 0).
    fine_point from, to; // A box's corners, points of the caps' planes, or a rounded solid's core.
    rg_vec3
        axis; // Of unit length, and never the negative of another solid's: normal to the caps or the plane.
    bool outside_is_ahead; // A half-space's axis points out of it.
    rg_shape round;        // Of its sphere, tube, cone or torus. A rounded cylinder has its core's tube.
    rg_vec3 round_rest;    // The rest of that one's anchor, in its frame and unit.
    float scale;           // Of a whole shape, whose anchor is `from`.
    float core_radius;     // Of a rounded cylinder.
    float per_rounding;    // The inverse of a rounded solid's distance from its core.
} solid;

// Bit k of a corner's number says that it is on the upper side along axis k. An edge along an axis is
// numbered by the sides that it is on along the next two.
static inline int edge_through(int corner, int axis) {
    return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

wide3 rg_unit_of(wide3 v);

// Of two opposite directions, the one whose first component that is not zero is negative.
bool rg_points_backward(wide3 v);

// The planes through two points, across a direction from the first to the second.
solid rg_between_planes(solid_form form, wide3 from, wide3 to, wide3 direction);
solid rg_ball_solid(wide3 centre, double radius);
solid rg_tube_solid(solid_form form, wide3 from, wide3 to, wide3 direction, double radius);
solid rg_torus_solid(wide3 centre, wide3 direction, double major, double minor);

// These two take a leaf's own numbers, and make its pieces too if it is rounded or grows.
enum { BOX_SOLIDS = FIRST_CORNER + 8, CYLINDER_SOLIDS = FIRST_RIM + 2 };
void rg_box_solids(solid *into, const placement *at, rg_vec3 min, rg_vec3 max, float rounding, double growth);
void rg_cylinder_solids(solid *into, const placement *at, rg_vec3 a, rg_vec3 b, float radius, float rounding,
                        double growth);

// A shape's file defines one, as SOLID_RECIPE, if it has an exact method in compositions.
typedef struct solid_recipe {
    int most_solids;

    // In its place, with its surface moved outward by `growth`. Null for a WHOLE_SHAPE, which cannot grow.
    void (*make)(solid *into, const rg_shape *leaf, const placement *at, double growth);

    // The direction that must be along one of the world's axes for it to be described in those. Null if that
    // goes for all three of its own.
    wide3 (*axis)(const rg_shape *leaf);
    bool has_tip; // Which growth would round off.
} solid_recipe;

// The most solids that a leaf needs when its surface is moved outward by `growth`; 0 if that has no exact
// method.
int rg_solid_count(rg_kind kind, double growth);
void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth);

#endif
