// The triangle, which has two sides and no inside. Its corners are sheared so that the ray is an axis, and t
// is the mean of theirs, weighted by the areas across from them: see shear.h.
//
// Error budget, a first-order estimate in u L: 1 for the way to a corner and 3 for its shear, which act as a
// move of that corner; up to 4 for the weights, and up to 5 for t.
//
// Worst error seen: 5.10, for the shape with the numbers 0x1.f2a79cp-4, -0x1.3fa22p+0, 0x1.3047f4p+0,
// 0x1.7f46bep-3, 0x1.0fce06p+1, -0x1.d1a1aap-9, 0x1.0648ecp-1, 0x1.85f70ap-2, -0x1.28b38p+0 and the ray
// 0x1.23038p+3, 0x1.b0027ep+0, 0x1.08a758p+2, -0x1.d0e1a6p-1, -0x1.2bd7d4p-2, -0x1.32f038p-2, 0x0p+0, inf.
#include "exact/shear.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_triangle(rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    return rg_make_shape(RG_TRIANGLE, &(rg_definition){.triangle = {a, b, c}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_vec3 corners[] = {shape->as.triangle.a, shape->as.triangle.b, shape->as.triangle.c};
    double size = 0;
    for (int i = 0; i < 3; i++) {
        size = fmax(size, rg_norm(rg_difference(corners[(i + 1) % 3], corners[i])));
    }
    const char *problem = rg_check_points(corners, 3);
    problem = problem ? problem : rg_check_size(size);
    if (!problem) {
        // Scaling only ever up is exact, so neighbours with different units still agree on a shared vertex.
        rg_set_unit(&shape->prepared, fmin(size, 1), corners[0]);
        for (int i = 0; i < 3; i++) {
            shape->prepared.triangle.scaled_corners[i] = in_unit(&shape->prepared, corners[i]);
        }
        shape->prepared.triangle.unit_normal = rg_triangle_normal(corners);
        rg_set_box_of_points(
            &shape->prepared,
            (wide3[]){{0}, rg_difference(corners[1], corners[0]), rg_difference(corners[2], corners[0])}, 3,
            0);
    }
    return problem;
}
#endif

INLINE vec3 sheared_vertex(const rg_shape *shape, int vertex, vec3 origin, const shear *s) {
    return sheared(
        s, turned_for(s, from_scaled(shape, shape->prepared.triangle.scaled_corners[vertex], origin)));
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    shear s = shear_along(ray.direction, shape->prepared.unit);
    crossing found =
        cross_sheared(&s, sheared_vertex(shape, 0, ray.origin, &s), sheared_vertex(shape, 1, ray.origin, &s),
                      sheared_vertex(shape, 2, ray.origin, &s));
    found.hit &= in_interval(found.t, ray);
    found.normal = splat3(shape->prepared.triangle.unit_normal);
    return found;
}

#define SHAPE triangle
#define HAS_VALUE 0
#include "queries/shape_template.h"
