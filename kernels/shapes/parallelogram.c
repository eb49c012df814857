// The parallelogram, which has two sides and no inside. Its corner and edges are sheared so that the ray is
// an axis, as a triangle's are in shear.h, and the ray's place along each edge is a ratio of two areas.
//
// Error budget, a first-order estimate in u L: 1 for the way to the corner and 3 for the shear, which act as
// a move of the shape; up to 5 for the two ratios, and up to 4 for t.
//
// Worst error seen: 4.11, for the shape with the numbers 0x1.e5d8c4p-6, 0x1.7150b4p+2, -0x1.687e48p+3,
// -0x1.f13c4cp-13, -0x1.0c17f2p-7, 0x1.e75916p-13, 0x1.b0d86ap+2, -0x1.1c01bep-2, -0x1.6e9e6p+1 and the ray
// 0x1.a18948p+2, 0x1.6040cap+2, -0x1.c08116p+3, 0x1.8d96e4p-1, -0x1.b9bb14p-6, 0x1.424c54p-1, 0x0p+0, inf.
#include "exact/shear.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_parallelogram(rg_vec3 corner, rg_vec3 u, rg_vec3 v) {
    return rg_make_shape(RG_PARALLELOGRAM, &(rg_definition){.parallelogram = {corner, u, v}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    rg_vec3 corner = shape->as.parallelogram.corner;
    rg_vec3 u = shape->as.parallelogram.u;
    rg_vec3 v = shape->as.parallelogram.v;
    double size = fmax(rg_norm(widened(u)), rg_norm(widened(v)));
    if (rg_check_points((rg_vec3[]){u, v}, 2) || rg_check_size(size)) {
        return "the longer of u and v must be from 2^-50 to 2^60 long";
    }
    rg_set_unit(prepared, size, corner);
    rg_set_box_of_points(prepared, (wide3[]){{0}, widened(u), widened(v), moved(widened(u), widened(v), 1)},
                         4, 0);
    prepared->parallelogram =
        (rg_prepared_parallelogram){in_unit(prepared, corner), in_unit(prepared, u), in_unit(prepared, v),
                                    rg_triangle_normal((rg_vec3[]){{0}, u, v})};
    return rg_check_points(&corner, 1);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    shear s = shear_along(ray.direction, shape->prepared.unit);
    vec3 p = sheared(
        &s, turned_for(&s, from_scaled(shape, shape->prepared.parallelogram.scaled_corner, ray.origin)));
    vec3 u = sheared(&s, turned_for(&s, splat3(shape->prepared.parallelogram.scaled_u)));
    vec3 v = sheared(&s, turned_for(&s, splat3(shape->prepared.parallelogram.scaled_v)));
    real area = edge_product(u, v);
    real per_area = 1.0F / area;
    real along_u = edge_product(p, v) * per_area;
    real along_v = edge_product(u, p) * per_area;
    real t = vfma(-along_v, v.z, vfma(-along_u, u.z, p.z)) * s.t_per_z;
    mask is_within = at_most(splat(0), vmin(along_u, along_v)) & at_most(vmax(along_u, along_v), splat(1));
    // An area that has underflowed means nothing. The shape is then edge-on.
    return (crossing){is_within & below(splat(0x1p-120F), vabs(area)) & in_interval(t, ray),
                      sign_set(area) ^ opposite(sign_set(s.t_per_z)), t,
                      splat3(shape->prepared.parallelogram.unit_normal)};
}

#define SHAPE parallelogram
#define HAS_VALUE 0
#include "queries/shape_template.h"
