// The disc, which has two sides and no inside. In its own frame t = -o.z / d.z, and the point there must be
// within the radius. A parallel ray gets an infinity or NaN, which is within none.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, 1 for the
// point and 3 for t.
//
// Worst error seen: 3.98, for the shape with the numbers -0x1.bd86cap-4, -0x1.e2dc36p-2, -0x1.98e934p-3,
// -0x1.e8f582p-1, 0x1.d921dap-7, 0x1.2f5edap-2, 0x1.ab8e4ep+0 and the ray -0x1.51579ap+11, 0x1.1dd6b2p+6,
// -0x1.009976p+8, 0x1.fd888p-1, -0x1.ae8712p-6, 0x1.82e5fep-4, 0x0p+0, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_disc(rg_vec3 centre, rg_vec3 normal, float radius) {
    return rg_make_shape(RG_DISC, &(rg_definition){.disc = {centre, normal, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    wide3 normal = widened(shape->as.disc.normal);
    if (!rg_is_direction(shape->as.disc.normal)) {
        return "the normal must be finite and not zero";
    }
    rg_set_disc_box(&shape->prepared, normal, shape->as.disc.radius, 0);
    return rg_prepare_round(&shape->prepared, shape->as.disc.centre, normal, shape->as.disc.radius);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    axial_ray local = to_axial(shape, ray);
    real own_t = -local.origin.z / local.direction.z;
    vec3 point = along(local.origin, local.direction, own_t);
    mask is_within =
        at_most(vfma(point.x, point.x, point.y * point.y), splat(shape->prepared.axial.scaled_radius2));
    real t = own_t * local.t_factor;
    return (crossing){is_within & in_interval(t, ray), sign_set(local.direction.z), t, frame_axis(shape, 2)};
}

#define SHAPE disc
#define HAS_VALUE 0
#include "queries/shape_template.h"
