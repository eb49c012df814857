// The sphere, solved from the ray's closest approach to its centre.
#include "exact/crossing.h"

#ifdef EXPORT_PREPARE
INLINE const char *prepare(rg_shape *shape) {
    float radius = shape->as.sphere.radius;
    rg_set_box(&shape->prepared, (wide3){0}, (wide3){radius, radius, radius});
    return rg_prepare_round(&shape->prepared, shape->as.sphere.centre, (wide3){0}, radius);
}
#endif

INLINE crossing cross(const rg_shape *shape, ray_lanes ray) {
    chord through =
        ball_chord(from_scaled(shape, 0, ray.origin), ray.direction, 1.0F / dot(ray.direction, ray.direction),
                   splat(shape->prepared.scaled_radius2));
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
