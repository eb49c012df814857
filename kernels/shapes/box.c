// The axis-aligned box, as the overlap of three slabs, each from t = (plane - origin) / rate. The two ends
// of one slab never change order, so a flat box is not lost.
//
// Error budget, a first-order estimate in u L: 1 each for the way to a plane, the inverse of the rate and
// their product.
//
// Worst error seen: 2.87, for the shape with the numbers -0x1.903cc2p+2, -0x1.839b9p+1, 0x1.461f96p+0,
// -0x1.8f6d54p+2, 0x1.11e03cp+0, 0x1.495d4cp+0 and the ray -0x1.8fd50cp+2, -0x1.f556e4p-1, 0x1.47be7p+0,
// 0x1.32e4bcp-9, -0x1.ffff06p-1, -0x1.9239cap-9, 0x0p+0, inf.
#include "exact/crossing.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_box(rg_vec3 min, rg_vec3 max) {
    return rg_make_shape(RG_BOX, &(rg_definition){.box = {min, max}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_vec3 corners[] = {shape->as.box.min, shape->as.box.max};
    wide3 extent = rg_difference(corners[1], corners[0]);
    if (extent.x < 0 || extent.y < 0 || extent.z < 0) {
        return "min must not be above max on any axis";
    }
    shape->prepared.anchor = corners[0];
    rg_set_box(&shape->prepared, extent, (wide3){0});
    const char *problem = rg_check_points(corners, 2);
    return problem ? problem : rg_check_size(rg_norm(extent));
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    rg_box_solids(into, at, leaf->as.box.min, leaf->as.box.max, 0, growth);
}

#define SOLID_RECIPE {BOX_SOLIDS, make_solid}
#endif

INLINE mask ends_at(span planes, crossing found) {
    real end = vselect(found.entering, planes.enter, planes.leave);
    return at_most(end, found.t) & at_most(found.t, end);
}

INLINE real outward(mask on_face, real direction, mask entering) {
    return vselect(on_face, with_sign_of(splat(1), vselect(entering, -direction, direction)), splat(0));
}

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    vec3 low = splat3(shape->as.box.min);
    vec3 high = splat3(shape->as.box.max);
    vec3 d = ray.direction;
    span x = slab(low.x, high.x, ray.origin.x, d.x);
    span y = slab(low.y, high.y, ray.origin.y, d.y);
    span z = slab(low.z, high.z, ray.origin.z, d.z);
    crossing found =
        first_end(within(x, within(y, within(z, (span){splat(-INFINITY), splat(INFINITY)}))), ray);
    mask on_x = ends_at(x, found);
    mask on_y = ends_at(y, found) & opposite(on_x);
    found.normal = (vec3){outward(on_x, d.x, found.entering), outward(on_y, d.y, found.entering),
                          outward(opposite(on_x | on_y), d.z, found.entering)};
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return box_value(gaps_to_box(point, splat3(shape->prepared.upper)));
}

#define SHAPE box
#define HAS_VALUE 1
#include "queries/shape_template.h"
