// The ordinary sphere-tracing loop, to be inlined with a value. It borrows the shape's bounding box, which
// any marcher would work out once.
#ifndef CATALOGUE_TEXTBOOK_MARCH_LOOP_H
#define CATALOGUE_TEXTBOOK_MARCH_LOOP_H

#include "textbook.h"
#include "vectors.h"

typedef float scalar_value(const rg_shape *, rg_vec3);

typedef struct stretch {
    float from, to, scale, tolerance;
} stretch;

static inline stretch stretch_in_box(const rg_shape *shape, const rg_ray *ray,
                                     const rg_march_options *options) {
    const rg_prepared *box = &shape->prepared;
    float own_scale = box->diagonal > 0 ? box->diagonal : 1;
    stretch s = {ray->tmin, ray->tmax, options->scale > 0 ? options->scale : own_scale, 0};
    s.tolerance = options->tolerance * s.scale;
    if (box->diagonal > 0) {
        rg_vec3 ones = {1, 1, 1};
        clip_to_box(along(along(box->anchor, box->lower, 1), ones, -s.tolerance),
                    along(along(box->anchor, box->upper, 1), ones, s.tolerance), ray, &s.from, &s.to);
    }
    return s;
}

static inline __attribute__((always_inline)) textbook_march march(scalar_value *value, const rg_shape *shape,
                                                                  const rg_ray *ray,
                                                                  const rg_march_options *options) {
    stretch s = stretch_in_box(shape, ray, options);
    float t = s.from;
    if (!(t <= s.to && t < ray->tmax)) {
        return (textbook_march){INFINITY, RG_MISS, 0};
    }
    for (uint32_t steps = 0;; steps++) {
        float distance = fabsf(value(shape, along(ray->origin, ray->direction, t)));
        if (distance < s.tolerance) {
            return (textbook_march){t, RG_HIT, steps};
        }
        if (!(t + distance < s.to)) {
            return (textbook_march){INFINITY, RG_MISS, steps};
        }
        if (steps == options->max_steps) {
            return (textbook_march){t, RG_UNRESOLVED, steps};
        }
        t += distance;
    }
}

#define DEFINE_TEXTBOOK_MARCH(value)                                                                         \
    static textbook_march march_by_value(const rg_shape *shape, const rg_ray *ray,                           \
                                         const rg_march_options *options) {                                  \
        return march(value, shape, ray, options);                                                            \
    }

#endif
