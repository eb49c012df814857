// The triangle, by the shear of Woop, Benthin and Wald: the ray becomes the z axis, and the hit is a 2D test.
//
// A vertex is sheared the same way in every triangle that has it, and the edge products have exact signs, so
// a mesh is watertight. The products are also accurate to 2u, which keeps the hit on a sliver or an edge-on
// triangle, where plain products are all rounding.
#include "crossing.h"

// The normal is built across the longest edge, so that it stays perpendicular to a sliver or a mere segment.
INLINE rg_vec3 normal_across(wide3 longest_edge, wide3 to_third) {
    wide3 frame[3];
    rg_frame_about(longest_edge, frame);
    wide3 u = frame[0];
    wide3 v = frame[1];
    double x = to_third.x * u.x + to_third.y * u.y + to_third.z * u.z;
    double y = to_third.x * v.x + to_third.y * v.y + to_third.z * v.z;
    double height = rg_norm((wide3){x, y, 0});
    if (height == 0) {
        return narrowed(u);
    }
    return narrowed(
        (wide3){(x * v.x - y * u.x) / height, (x * v.y - y * u.y) / height, (x * v.z - y * u.z) / height});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_vec3 corners[] = {shape->as.triangle.a, shape->as.triangle.b, shape->as.triangle.c};
    double size = 0;
    int base = 0;
    for (int i = 0; i < 3; i++) {
        double length = rg_norm(rg_difference(corners[(i + 1) % 3], corners[i]));
        if (length > size) {
            size = length;
            base = i;
        }
    }
    const char *problem = rg_check_points(corners, 3);
    problem = problem ? problem : rg_check_size(size);
    if (!problem) {
        // Scaling only ever up is exact, so neighbours with different units still agree on a shared vertex.
        rg_set_unit(&shape->prepared, fmin(size, 1), corners, 3);
        shape->prepared.frame[2] = normal_across(rg_difference(corners[(base + 1) % 3], corners[base]),
                                                 rg_difference(corners[(base + 2) % 3], corners[base]));
    }
    return problem;
}

typedef struct shear {
    mask x_longest, y_longest;
    real slope_x, slope_y;
} shear;

// Turns the axes cyclically, which keeps their handedness, until the direction's longest component is z.
INLINE vec3 turned(const shear *s, vec3 v) {
    return choose3(s->x_longest, (vec3){v.y, v.z, v.x}, choose3(s->y_longest, (vec3){v.z, v.x, v.y}, v));
}

// From the vertex to the ray: x and y across it, and z back along it.
INLINE vec3 sheared(const rg_shape *shape, int vertex, vec3 origin, const shear *s) {
    vec3 v = turned(s, from_scaled(shape, vertex, origin));
    return (vec3){fused(-s->slope_x, v.z, v.x), fused(-s->slope_y, v.z, v.y), v.z};
}

// p.x q.y - p.y q.x by Kahan's method.
INLINE real edge_product(vec3 p, vec3 q) {
    real rounded = p.y * q.x;
    return fused(p.x, q.y, -rounded) - fused(p.y, q.x, -rounded);
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    vec3 size = {magnitude(ray.direction.x), magnitude(ray.direction.y), magnitude(ray.direction.z)};
    shear s = {.x_longest = below(greater(size.y, size.z), size.x), .y_longest = below(size.z, size.y)};
    vec3 d = turned(&s, ray.direction);
    real inverse = 1.0F / d.z;
    s.slope_x = d.x * inverse;
    s.slope_y = d.y * inverse;
    vec3 a = sheared(shape, 0, ray.origin, &s);
    vec3 b = sheared(shape, 1, ray.origin, &s);
    vec3 c = sheared(shape, 2, ray.origin, &s);

    vec3 weights = {edge_product(b, c), edge_product(c, a), edge_product(a, b)};
    real area = weights.x + weights.y + weights.z;
    weights = times(weights, 1.0F / area);
    // Weights that have underflowed or overflowed mean nothing. The triangle is then edge-on, or a speck.
    mask measurable = below(splat(0x1p-120F), magnitude(area)) & below(magnitude(area), splat(0x1p126F));
    mask inside = at_most(splat(0), lesser(weights.x, lesser(weights.y, weights.z))) & measurable;
    real t = dot(weights, (vec3){a.z, b.z, c.z}) * (inverse * -shape->prepared.unit);
    return (crossing){inside & in_interval(t, ray), sign_set(area) ^ sign_set(d.z), t,
                      splat3(shape->prepared.frame[2])};
}

#define SHAPE triangle
#define HAS_EXACT 1
#define HAS_VALUE 0
#include "export_shape.h"
