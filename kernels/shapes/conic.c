// An optical surface. About its axis it is the sheet of c (x^2 + y^2) + (1 + k) c z^2 = 2 z that has the
// vertex, and quadratic.h solves that. The rim is cut square to the surface, however steep it is there.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, 2 for the
// base, up to 4 for the quadratic and 2 for t.
//
// Worst error seen: 6.35, for the shape with the numbers -0x1.3525e8p+1, -0x1.47af0cp+2, -0x1.44dda4p+0,
// 0x1.80e25ap-2, -0x1.ef506p-2, -0x1.94b14ap-1, -0x1.2d904ep+2, -0x1.f80822p-1, 0x1.47540cp+0 and the ray
// -0x1.86ec3ep+2, -0x1.783f6cp-2, 0x1.9fd164p+2, 0x1.80e0b2p-2, -0x1.ef512ep-2, -0x1.94b17p-1, 0x0p+0, inf.
#include "exact/axial.h"
#include "exact/quadratic.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_conic(rg_vec3 vertex, rg_vec3 axis, float curvature, float conic, float aperture) {
    return rg_make_shape(RG_CONIC, &(rg_definition){.conic = {vertex, axis, curvature, conic, aperture}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 axis = widened(shape->as.conic.axis);
    double c = shape->as.conic.curvature;
    double stretch = 1.0 + shape->as.conic.conic;
    double aperture = shape->as.conic.aperture;
    if (!rg_is_direction(shape->as.conic.axis)) {
        return "the axis must be finite and not zero";
    }
    if (rg_check_radius(shape->as.conic.aperture)) {
        return "the aperture must be positive, from 2^-50 to 2^60";
    }
    if (!(fabs(stretch) <= 0x1p30)) {
        return "the conic constant must be at most 2^30 either way";
    }
    double past_equator = stretch * c * c * aperture * aperture;
    double radius = past_equator > 1 ? aperture / sqrt(past_equator) : aperture;
    double cosine = sqrt(fmax(1 - past_equator, 0)); // With c radius, it lies along the rim's tangent.
    double sag = c * radius * radius / (1 + cosine);
    if (!(fabs(c) * radius <= 0x1p20 && fabs(sag) <= RG_MAX_LENGTH && radius >= RG_MIN_LENGTH)) {
        return "the curvature must be at most 2^20 over the aperture, and leave a size from 2^-50 to 2^60";
    }
    const char *problem = rg_prepare_round(&shape->prepared, shape->as.conic.vertex, axis, (float)radius);
    rg_set_disc_box(&shape->prepared, axis, radius, sag);
    double unit = shape->prepared.unit;
    double slant = hypot(cosine, c * radius);
    shape->prepared.axial.profile =
        (rg_profile){(float)(c * unit), (float)(stretch * c * unit), (float)(cosine / slant),
                     (float)(c * radius / slant), (float)(radius * (cosine + c * sag) / slant / unit)};
    return problem;
}
#endif

INLINE mask is_on_conic(const rg_shape *shape, quadric_root root) {
    real room = vfma(root.point.z, splat(-shape->prepared.axial.profile.rim_axial),
                     splat(shape->prepared.axial.profile.rim_level));
    vec3 across = times(root.point, splat(shape->prepared.axial.profile.rim_radial));
    return at_most(root.rise.z, splat(0)) &
           at_most(vfma(across.x, across.x, across.y * across.y), room * vabs(room));
}

// Where the slope is under 1, the gradient changes fast across the surface, and is taken at the sag instead.
INLINE vec3 conic_normal(const rg_shape *shape, quadric_root root) {
    vec3 rise = root.rise;
    real level2 = vfma(vfma(rise.x, root.point.x, rise.y * root.point.y),
                       splat(-shape->prepared.axial.profile.axial_curvature), splat(1));
    rise.z = vselect(below(vfma(rise.x, rise.x, rise.y * rise.y), level2), -vsqrt(level2), rise.z);
    return normal_from_frame(shape, times(rise, -rough_inverse(largest_component(rise))));
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    real curvature = splat(shape->prepared.axial.profile.curvature);
    diagonal_quadric q = {{curvature, curvature, splat(shape->prepared.axial.profile.axial_curvature)},
                          splat3((rg_vec3){0, 0, -1}),
                          splat(0)};
    quadric_roots roots = cross_quadric(&q, local.origin, local.direction);
    // The normal points to where F is negative, so the ray meets the front where F rises.
    real front = roots.exit.t * local.t_factor;
    real back = roots.entry.t * local.t_factor;
    mask on_front = is_on_conic(shape, roots.exit) & in_interval(front, ray);
    mask on_back = is_on_conic(shape, roots.entry) & in_interval(back, ray);
    mask entering = on_front & (opposite(on_back) | roots.is_concave);
    return (crossing){roots.exist & (on_front | on_back), entering, vselect(entering, front, back),
                      conic_normal(shape, select_root(entering, roots.exit, roots.entry))};
}

#define SHAPE conic
#define HAS_VALUE 0
#include "queries/shape_template.h"
