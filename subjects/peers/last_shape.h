// Some peers build an object for a shape. A plug-in is given the shape with every ray, so it keeps the last
// object for as long as the numbers stay the same.
#ifndef SUBJECTS_LAST_SHAPE_H
#define SUBJECTS_LAST_SHAPE_H

#include <string.h>

typedef struct shape_key {
    float numbers[9];
} shape_key;

static inline shape_key ball_key(const float c[3], float radius) {
    return (shape_key){{c[0], c[1], c[2], radius}};
}
static inline shape_key pair_key(const float a[3], const float b[3], float radius) {
    return (shape_key){{a[0], a[1], a[2], b[0], b[1], b[2], radius}};
}
static inline shape_key triangle_key(const float a[3], const float b[3], const float c[3]) {
    return (shape_key){{a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]}};
}

static inline bool is_new_shape(int type, const shape_key *key) {
    static int last_type = -1;
    static shape_key last;
    bool same = type == last_type;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        same &= key->numbers[i] == last.numbers[i];
    }
    if (!same) {
        last_type = type;
        last = *key;
    }
    return !same;
}

#endif
