// One attempt at a block's verdicts, on one number type.
#ifndef ORACLE_ATTEMPT_H
#define ORACLE_ATTEMPT_H

#include "oracle/oracle.h"

typedef struct docket {
    const rules *rules;
    const rg_shape *shape;
    size_t count;
    const rg_ray *rays;
    const answer *answers;
    verdict *verdicts;
} docket;

// Each takes the verdicts whose `bits` is 0, and sets that where it settles one. With `last`, it settles all
// of them, as undecided if need be.
void attempt_filter(const docket *cases, int bits, bool last);
void attempt_mpfr(const docket *cases, int bits, bool last);

// Settles the clear passes among exact answers on a sphere, under the surface bound and no convention.
void screen_sphere_avx(const docket *cases);
void screen_sphere_avx512(const docket *cases);

// In intervals of doubles: subdividing in MPFR would take a hundred times as long.
rg_hit true_hit_on_composition(const rg_shape *shape, const rg_ray *ray);
rg_hit true_composed_hit_filter(const rg_shape *shape, const rg_ray *ray, double *unrounded_t);

// At the precision that the numbers were last started with.
rg_hit true_hit_on_mesh(const rg_mesh *mesh, const rg_ray *ray);

// Rounding must not carry a hit out of the open interval.
static inline float rounded_into_interval(double t, const rg_ray *ray) {
    return fminf(fmaxf((float)t, nextafterf(ray->tmin, INFINITY)), nextafterf(ray->tmax, -INFINITY));
}

void release_assembly_filter(void);
void release_assembly_mpfr(void);
void release_survey_filter(void);
void release_survey_mpfr(void);

// Whether give_up() has been called since the last time of asking.
bool has_given_up(void);

// Whether a ray means anything, and whether the kernels promise to take it.
typedef enum validity { MEANINGLESS, OUT_OF_RANGE, SUPPORTED } validity;
validity ray_validity(const rg_ray *ray);

#endif
