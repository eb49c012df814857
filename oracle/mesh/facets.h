// One facet against a point or a line, in the oracle's numbers.
#ifndef ORACLE_FACETS_H
#define ORACLE_FACETS_H

#include "index.h"
#include "oracle/geometry.h"

#define facet_distance TYPED(facet_distance)
#define facet_gap TYPED(facet_gap)
#define nearest_facet TYPED(nearest_facet)
#define cross_facet TYPED(cross_facet)
#define facet_movement TYPED(facet_movement)

// 0 only if it is exactly zero. Where the precision cannot tell, the ray is given up for a higher one.
static inline int sign_of(num x) {
    if (!is_positive(x) && !is_negative(x) && !within(absolute(x), 0)) {
        give_up();
    }
    return is_positive(x) - is_negative(x);
}

static inline bool surely_less(num a, num b) {
    return sign_of(sub(b, a)) > 0;
}

VECTOR_OP vec corner_of(const facet *f, int index) {
    return exact3(f->corners[index % 3]);
}

VECTOR_OP vec edge_of(const facet *f, int index) {
    return minus(corner_of(f, index + 1), corner_of(f, index));
}

static inline stretch stretch_of(const vec *origin, const vec *direction, double from, double to) {
    return (stretch){{estimate(origin->x), estimate(origin->y), estimate(origin->z)},
                     {estimate(direction->x), estimate(direction->y), estimate(direction->z)},
                     from,
                     to};
}

// How far any point of the intervals is from the estimate.
static inline double blur_of(const vec *v) {
    return (high(v->x) - low(v->x)) + (high(v->y) - low(v->y)) + (high(v->z) - low(v->z));
}

num facet_distance(const facet *f, const vec *point);

// A lower bound of the distance from a segment. It is the distance itself, unless it is above `enough`.
num facet_gap(const facet *f, const vec *from, const vec *to, double enough);

// The facet is null if the mesh has none.
num nearest_facet(const mesh_index *index, const vec *point, const facet **found);

typedef struct passage {
    int facing;   // The sign of normal . direction, if the line meets the facet or its rim; otherwise 0.
    bool crosses; // It still does when moved by a hair, the same for every facet.
    num t;        // If it meets it.
    num sides[3]; // Of each edge: the volume that it spans with the direction and the origin.
} passage;

passage cross_facet(const facet *f, const line *ray);

// The least movement of the corners that makes the claim true.
num facet_movement(const facet *f, const line *ray, const claim *claimed);

#endif
