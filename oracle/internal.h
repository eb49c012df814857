// What the front end asks of the code that is compiled for each number type, and what that asks of it.
#ifndef ORACLE_INTERNAL_H
#define ORACLE_INTERNAL_H

#include "oracle/oracle.h"

typedef struct judge_batch {
    const rules *rules;
    const rg_shape *shape;
    size_t count;
    const rg_ray *rays;
    const answer *answers;
    verdict *verdicts;
} judge_batch;

// Each takes the verdicts whose `bits` is 0, and sets that where it settles one. With `last`, it settles all
// of them, as undecided if need be.
void attempt_filter(const judge_batch *cases, int bits, bool last);
void attempt_mpfr(const judge_batch *cases, int bits, bool last);

// Settles the clear passes among exact answers on a sphere, under the surface bound and no convention.
void screen_sphere_avx(const judge_batch *cases);
void screen_sphere_avx512(const judge_batch *cases);

// In intervals of doubles: subdividing in MPFR would take a hundred times as long.
rg_hit true_hit_on_composition(const rg_shape *shape, const rg_ray *ray);
rg_hit true_composed_hit_filter(const rg_shape *shape, const rg_ray *ray, double *unrounded_t);

// On its sheets, its instances and its solid, at the precision that the numbers were last started with.
rg_hit true_hit_in_pieces(const rg_shape *composition, const rg_ray *ray);

// Rounding must not carry a hit out of the open interval.
static inline float rounded_into_interval(double t, const rg_ray *ray) {
    return fminf(fmaxf((float)t, nextafterf(ray->tmin, INFINITY)), nextafterf(ray->tmax, -INFINITY));
}

void release_assembly_filter(void);
void release_assembly_mpfr(void);

// For the active oracle.
rg_hit find_true_hit(const rg_shape *shape, const rg_ray *ray);
bool has_many_faces_near(const rg_mesh *mesh, const rg_ray *ray, float from, float to);

// Whether a ray means anything, and whether the kernels promise to take it.
typedef enum validity { MEANINGLESS, OUT_OF_RANGE, SUPPORTED } validity;
validity ray_validity(const rg_ray *ray);

#endif
