// A line in a frame that has been stretched until the shape is a ball or a cube of radius 1.
//
// Rounding each coordinate of a point is as harmless there as in the world. Sums across the coordinates are
// harmless only near the shape, so the line is first given a new origin there.
#ifndef RG_STRETCHED_H
#define RG_STRETCHED_H

#include "crossing.h"

typedef struct stretched_line {
    vec3 origin, direction; // The direction's length is near 1.
    real per_length2;
    real t, rest_of_t; // Of the new origin, along that direction.
    real t_factor;
} stretched_line;

// Each step toward the closest approach leaves a few u of the way, which may be 2^56 at first.
INLINE stretched_line near_centre(vec3 origin, vec3 direction) {
    real shrink = rough_inverse(largest_component(direction));
    vec3 d = times(direction, shrink);
    real per_length2 = 1.0F / dot(d, d);
    real first = -dot(origin, d) * per_length2;
    vec3 nearer = along(origin, d, first);
    real second = -dot(nearer, d) * per_length2;
    return (stretched_line){along(nearer, d, second), d, per_length2, first, second, shrink};
}

INLINE span in_given_t(const stretched_line *line, span inside) {
    mask some = at_most(inside.enter, inside.leave);
    span given = {line->t + (line->rest_of_t + inside.enter), line->t + (line->rest_of_t + inside.leave)};
    return select_span(some, stretched(given, line->t_factor), nowhere());
}

#endif
