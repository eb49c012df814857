// The triangle, which has two sides and no inside.
#include "exact/shear.h"

#ifdef EXPORT_PREPARE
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
        rg_set_unit(&shape->prepared, fmin(size, 1), corners, 3);
        shape->prepared.frame[2] = rg_triangle_normal(corners);
    }
    return problem;
}
#endif

INLINE vec3 sheared_vertex(const rg_shape *shape, int vertex, vec3 origin, const shear *s) {
    return sheared(s, turned_for(s, from_scaled(shape, vertex, origin)));
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    shear s = shear_along(ray.direction, shape->prepared.unit);
    crossing found =
        cross_sheared(&s, sheared_vertex(shape, 0, ray.origin, &s), sheared_vertex(shape, 1, ray.origin, &s),
                      sheared_vertex(shape, 2, ray.origin, &s));
    found.hit &= in_interval(found.t, ray);
    found.normal = splat3(shape->prepared.frame[2]);
    return found;
}

#define SHAPE triangle
#define HAS_VALUE 0
#include "queries/shape_template.h"
