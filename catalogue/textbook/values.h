// What the textbook values share. They borrow the shape's unit axis and a cone's angle, which any marcher
// would work out once.
#ifndef CATALOGUE_TEXTBOOK_VALUES_H
#define CATALOGUE_TEXTBOOK_VALUES_H

#include "march_loop.h"

// A point in the half-plane through an axis.
typedef struct meridian {
    float radial, height;
} meridian;

static inline meridian about_axis(const rg_shape *shape, rg_vec3 p) {
    rg_vec3 from_anchor = minus(p, shape->prepared.anchor);
    float height = dot(from_anchor, shape->prepared.axial.frame[2]);
    return (meridian){length(along(from_anchor, shape->prepared.axial.frame[2], -height)), height};
}

static inline float length_2d(float x, float y) {
    return sqrtf(x * x + y * y);
}

// From how far a point is beyond a rectangle on each axis.
static inline float rectangle_distance(float x, float y) {
    return length_2d(larger(x, 0), larger(y, 0)) + smaller(larger(x, y), 0);
}

// Unsigned, and the march asks for no more.
static inline float distance_to_side(rg_slant side, meridian q) {
    float along_side = smaller(larger(q.radial * side.sine + q.height * side.cosine, 0), side.length);
    return length_2d(q.radial - along_side * side.sine, q.height - along_side * side.cosine);
}

#endif
