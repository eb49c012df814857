// The sphere, solved from the ray's closest approach: with o from the centre, m = -o . d / d . d and t = m
// -+ sqrt((r^2 - |o + m d|^2) / d . d).
//
// Error budget, a first-order estimate in u L: 1 for the origin, 1 for the closest point, up to 3 for the
// half chord, which acts as a change of the radius, and up to 5 for the middle, which moves the chord along
// the ray.
//
// Worst error seen: 4.64, for the shape with the numbers 0x1.ecbb5ep+14, 0x1.dcd35ap+13, -0x1.3035a6p+15,
// 0x1.b49a98p+13 and the ray 0x1.713318p+21, -0x1.e9649p+18, -0x1.76236ep+20, -0x1.c489e8p-1, 0x1.3859f2p-3,
// 0x1.c4ca9cp-2, 0x0p+0, inf.
#include "exact/crossing.h"

#ifdef EXPORT_PREPARE
#include "composition/solid.h"

rg_shape rg_make_sphere(rg_vec3 centre, float radius) {
    return rg_make_shape(RG_SPHERE, &(rg_definition){.sphere = {centre, radius}});
}

INLINE const char *prepare(rg_shape *shape) {
    float radius = shape->as.sphere.radius;
    rg_set_box(&shape->prepared, (wide3){0}, (wide3){radius, radius, radius});
    return rg_prepare_round(&shape->prepared, shape->as.sphere.centre, (wide3){0}, radius);
}

static wide3 own_axis(const rg_shape *leaf) {
    (void)leaf;
    return (wide3){0};
}

static void make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    *into = rg_ball_solid(rg_place_point(at, widened(leaf->as.sphere.centre)),
                          at->scale * leaf->as.sphere.radius + growth);
}

#define SOLID_RECIPE {1, make_solid, own_axis}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    chord through =
        ball_chord(from_scaled(shape, shape->prepared.axial.scaled_anchor, ray.origin), ray.direction,
                   1.0F / dot(ray.direction, ray.direction), splat(shape->prepared.axial.scaled_radius2));
    crossing found = first_end(stretched(chord_span(through), splat(shape->prepared.unit)), ray);
    found.normal = normalised(chord_end(through, ray.direction, found.entering));
    return found;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    return ball_value(point, splat(shape->as.sphere.radius));
}

#define SHAPE sphere
#define HAS_VALUE 1
#include "queries/shape_template.h"
