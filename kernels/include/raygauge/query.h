// Exact ray queries. Only the parts of a composition that have no exact form are marched, with the default
// options.
//
// Every form gives the same bits, singly or in a batch, on every instruction set. Queries are thread-safe and
// allocate nothing. They expect the default floating-point mode: round to nearest, subnormals kept, no traps.
#ifndef RAYGAUGE_QUERY_H
#define RAYGAUGE_QUERY_H

#include <raygauge/shape.h>

// True of every kind but RG_NO_SHAPE.
RG_API bool rg_has_exact_method(rg_kind kind);

// The first crossing of the surface with tmin < t < tmax. From inside a solid, that is where the ray leaves.
RG_API rg_hit rg_first_hit(const rg_shape *shape, const rg_ray *ray);

// Only the t of rg_first_hit: INFINITY on a miss, NaN for invalid input.
RG_API float rg_first_t(const rg_shape *shape, const rg_ray *ray);

// Only the status of rg_first_hit.
RG_API rg_status rg_any_hit(const rg_shape *shape, const rg_ray *ray);

// The crossing after `previous`, which was a hit of this same ray. Entering and leaving alternate, and a ray
// that entered a bounded solid leaves it, at every scale: where the solid is thinner than an ulp of t, both
// crossings have the same t. Keep the ray as it is between calls; moving its origin is what loses particles.
RG_API rg_hit rg_next_hit(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous);

RG_API void rg_first_hit_batch(const rg_shape *shape, const rg_rays *rays, const rg_hits *hits);
RG_API void rg_first_t_batch(const rg_shape *shape, const rg_rays *rays, float *t);
RG_API void rg_any_hit_batch(const rg_shape *shape, const rg_rays *rays, uint8_t *status);

#endif
