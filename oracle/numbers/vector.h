// Vectors of the oracle's numbers.
#ifndef ORACLE_VECTOR_H
#define ORACLE_VECTOR_H

#include "number.h"

#include <raygauge/ray.h>

#define VECTOR_OP static inline __attribute__((always_inline))

typedef struct vec {
    num x, y, z;
} vec;

VECTOR_OP vec exact3(rg_vec3 v) {
    return (vec){exact(v.x), exact(v.y), exact(v.z)};
}
VECTOR_OP vec coordinate_axis(int i) {
    return (vec){exact(i == 0), exact(i == 1), exact(i == 2)};
}
VECTOR_OP num component(vec v, int i) {
    if (i == 0) {
        return v.x;
    }
    return i == 1 ? v.y : v.z;
}
VECTOR_OP vec plus(vec a, vec b) {
    return (vec){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}
VECTOR_OP vec minus(vec a, vec b) {
    return (vec){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)};
}
VECTOR_OP vec reversed(vec v) {
    return (vec){neg(v.x), neg(v.y), neg(v.z)};
}
VECTOR_OP vec times(vec v, num factor) {
    return (vec){mul(v.x, factor), mul(v.y, factor), mul(v.z, factor)};
}
VECTOR_OP num dot(vec a, vec b) {
    return add(add(mul(a.x, b.x), mul(a.y, b.y)), mul(a.z, b.z));
}
VECTOR_OP num norm2(vec v) {
    return add(add(square(v.x), square(v.y)), square(v.z));
}
VECTOR_OP num norm(vec v) {
    return root(norm2(v));
}
VECTOR_OP num radial(vec v) {
    return hypotenuse(v.x, v.y);
}
VECTOR_OP vec with_z(vec v, num z) {
    return (vec){v.x, v.y, z};
}

VECTOR_OP vec cross(vec a, vec b) {
    return (vec){sub(mul(a.y, b.z), mul(a.z, b.y)), sub(mul(a.z, b.x), mul(a.x, b.z)),
                 sub(mul(a.x, b.y), mul(a.y, b.x))};
}

// The direction of v, whose length is given: any direction at all if that may be zero.
VECTOR_OP vec direction_of(vec v, num length) {
    if (!is_positive(length)) {
        num anything = hull(exact(-1), exact(1));
        return (vec){anything, anything, anything};
    }
    return times(v, divide(exact(1), length));
}

VECTOR_OP vec midpoints(vec v) {
    return (vec){middle(v.x), middle(v.y), middle(v.z)};
}

VECTOR_OP vec sizes_of(vec v) {
    return (vec){absolute(v.x), absolute(v.y), absolute(v.z)};
}

#endif
