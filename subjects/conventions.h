// The honest ways in which kernels differ. All zeros is the default: unit directions, an interval, both sides
// of a triangle, and the exit for a ray that starts inside.
#ifndef SUBJECTS_CONVENTIONS_H
#define SUBJECTS_CONVENTIONS_H

#include "base/problem.h"
#include "oracle/oracle.h"

typedef struct conventions {
    inside_convention inside;
    bool culls_back_faces;
    bool any_direction;     // Directions need not have unit length.
    bool no_tmin;           // Rays always begin at t = 0.
    bool forward_intervals; // It is given only 0 <= t_min < t_max.
    bool negative_miss;     // A negative t is a miss.
    bool no_degenerate;     // It is given no degenerate shape.
    bool meshes_as_wound;   // It knows a mesh only as triangles. Every plug-in is taken to.
    bool in_double;         // Changes no rule; reports mention it.
} conventions;

extern const char *const INSIDE_WORDS[INSIDE_ZERO + 1];

// Applies the words of <raygauge/plugin.h> that concern this kind of shape.
bool declare_conventions(conventions *c, rg_kind kind, const char *words, problem *why);

// Appends the words for what differs from the default.
void describe_conventions(const conventions *c, char *text, size_t size);

// Turns each of the values that mean a miss into one.
void recognise_miss(const conventions *c, rg_hit *hit);

#endif
