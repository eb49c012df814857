// The honest ways in which kernels differ. All zeros is the default: unit directions, an interval,
// both sides of a triangle, and the exit for a ray that starts inside.
#ifndef SUBJECTS_CONVENTIONS_H
#define SUBJECTS_CONVENTIONS_H

#include "oracle/oracle.h"

typedef struct conventions {
    inside_convention inside;
    bool culls_back_faces;
    bool any_direction; // Directions need not have unit length.
    bool no_tmin;       // Rays always begin at t = 0.
} conventions;

#endif
