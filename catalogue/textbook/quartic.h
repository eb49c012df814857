// The real roots of a quartic in closed form: Ferrari's method, over Cardano's and Viete's for the cubic.
#ifndef CATALOGUE_TEXTBOOK_QUARTIC_H
#define CATALOGUE_TEXTBOOK_QUARTIC_H

#include "vectors.h"

// Of x^3 + a x^2 + b x + c.
static inline float largest_cubic_root(float a, float b, float c) {
    float q = (a * a - 3 * b) / 9;
    float r = (2 * a * a * a - 9 * a * b + 27 * c) / 54;
    float excess = r * r - q * q * q;
    if (excess < 0) {
        float root = sqrtf(q);
        return 2 * root * cosf(acosf(larger(smaller(-r / (q * root), 1), -1)) / 3) - a / 3;
    }
    float first = -copysignf(cbrtf(fabsf(r) + sqrtf(excess)), r);
    return first + (first == 0 ? 0 : q / first) - a / 3;
}

// Of x^2 + b x + c, each moved by the shift. Returns how many there are.
static inline int quadratic_roots(float b, float c, float shift, float *roots) {
    float discriminant = b * b / 4 - c;
    if (!(discriminant >= 0)) {
        return 0;
    }
    float root = sqrtf(discriminant);
    roots[0] = shift - b / 2 - root;
    roots[1] = shift - b / 2 + root;
    return 2;
}

// Of x^4 + a x^3 + b x^2 + c x + d, in no order. Returns how many there are.
static inline int quartic_roots(float a, float b, float c, float d, float roots[4]) {
    float p = b - 3 * a * a / 8;
    float q = a * a * a / 8 - a * b / 2 + c;
    float r = -3 * a * a * a * a / 256 + a * a * b / 16 - a * c / 4 + d;
    // The depressed quartic is (y^2 + z)^2 - (v y - u)^2.
    float z = largest_cubic_root(-p / 2, -r, r * p / 2 - q * q / 8);
    float u = sqrtf(larger(z * z - r, 0));
    float v = copysignf(sqrtf(larger(2 * z - p, 0)), q);
    int count = quadratic_roots(v, z - u, -a / 4, roots);
    return count + quadratic_roots(-v, z + u, -a / 4, roots + count);
}

#endif
