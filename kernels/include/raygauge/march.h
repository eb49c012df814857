// Sphere tracing: step along the ray by the shape's signed distance until that falls below the tolerance.
//
// A ray that grazes within the tolerance is a hit, and one that starts within it hits at tmin. A ray that
// misses an unbounded shape may be unresolved unless tmax is finite. A triangle has no inside: it answers
// RG_INVALID.
#ifndef RAYGAUGE_MARCH_H
#define RAYGAUGE_MARCH_H

#include <raygauge/shape.h>

enum { RG_MAX_STEPS = 1 << 20 };

typedef enum rg_method {
    RG_MARCH,       // Takes longer strides where it can show that they are safe. Its guarantees are the same.
    RG_MARCH_PLAIN, // Always steps by the value: the reference.
    RG_EXACT        // As rg_first_hit, but with these options for whatever has to be marched.
} rg_method;

typedef struct rg_march_options {
    float tolerance;    // The march stops within tolerance * scale of the surface.
    float scale;        // 0: the diagonal of the shape's bounding box, or 1 where that is unbounded.
    uint32_t max_steps; // From 1 to RG_MAX_STEPS. A march that needs more is unresolved.
    float step;         // Times the scale: the fixed step for a value that is not a distance.
    rg_method method;
} rg_march_options;

// Tolerance 1e-4, scale 0, 512 steps, step 0.005, RG_MARCH.
RG_API rg_march_options rg_default_march_options(void);

RG_API bool rg_can_march(rg_kind kind);

// In these calls, NULL options are the defaults, and options out of range answer RG_INVALID.
RG_API rg_hit rg_march(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options);

// Only the t of rg_march, which saves the normal's six values. An unresolved ray gives the point it reached,
// as if it had hit there: the safe side for a particle.
RG_API float rg_march_t(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options);

// Normals are worked out only if hits asks for one of their components.
RG_API void rg_march_batch(const rg_shape *shape, const rg_rays *rays, const rg_march_options *options,
                           const rg_hits *hits);

#endif
