// A ray against a triangle, by the shear of Woop, Benthin and Wald: the ray becomes the z axis, and the hit
// is a 2D test. The lanes may hold many rays or many triangles.
//
// A vertex is sheared the same way in every triangle that has it, and the edge products have exact signs, so
// a mesh is watertight. The products are also accurate to 2u, which keeps the hit on a sliver or an edge-on
// triangle, where plain products are all rounding.
#ifndef RG_SHEAR_H
#define RG_SHEAR_H

#include "crossing.h"

typedef struct shear {
    mask x_longest, y_longest;
    real slope_x, slope_y;
    real t_per_z;
} shear;

// Turns the axes cyclically, which keeps their handedness, until the direction's longest component is z.
INLINE vec3 turned_for(const shear *s, vec3 v) {
    return vselect3(s->x_longest, (vec3){v.y, v.z, v.x}, vselect3(s->y_longest, (vec3){v.z, v.x, v.y}, v));
}

INLINE shear shear_along(vec3 direction, float unit) {
    vec3 size = {vabs(direction.x), vabs(direction.y), vabs(direction.z)};
    shear s = {.x_longest = below(vmax(size.y, size.z), size.x), .y_longest = below(size.z, size.y)};
    vec3 d = turned_for(&s, direction);
    real inverse = 1.0F / d.z;
    s.slope_x = d.x * inverse;
    s.slope_y = d.y * inverse;
    s.t_per_z = inverse * -unit;
    return s;
}

// Takes the way from a vertex to the ray's origin, in turned axes. Gives x and y across the ray, and z back
// along it.
INLINE vec3 sheared(const shear *s, vec3 v) {
    return (vec3){vfma(-s->slope_x, v.z, v.x), vfma(-s->slope_y, v.z, v.y), v.z};
}

// a d - b c by Kahan's method.
INLINE real determinant(real a, real b, real c, real d) {
    real rounded = b * c;
    return vfma(a, d, -rounded) - vfma(b, c, -rounded);
}

INLINE vec3 exact_cross(vec3 a, vec3 b) {
    return (vec3){determinant(a.y, a.z, b.y, b.z), determinant(a.z, a.x, b.z, b.x),
                  determinant(a.x, a.y, b.x, b.y)};
}

INLINE real edge_product(vec3 p, vec3 q) {
    return determinant(p.x, p.y, q.x, q.y);
}

// Where the whole line meets the triangle. The normal is left out.
INLINE crossing cross_sheared(const shear *s, vec3 a, vec3 b, vec3 c) {
    vec3 weights = {edge_product(b, c), edge_product(c, a), edge_product(a, b)};
    real area = weights.x + weights.y + weights.z;
    weights = times(weights, 1.0F / area);
    // Weights that have underflowed or overflowed mean nothing. The triangle is then edge-on, or a speck.
    mask measurable = below(splat(0x1p-120F), vabs(area)) & below(vabs(area), splat(0x1p126F));
    return (crossing){at_most(splat(0), vmin(weights.x, vmin(weights.y, weights.z))) & measurable,
                      sign_set(area) ^ opposite(sign_set(s->t_per_z)),
                      .t = dot(weights, (vec3){a.z, b.z, c.z}) * s->t_per_z, .u = weights.y, .v = weights.z};
}

#endif
