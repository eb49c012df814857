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

// Whether give_up() has been called since the last time of asking.
bool has_given_up(void);

// Whether a ray means anything, and whether the kernels promise to take it.
typedef enum validity { MEANINGLESS, OUT_OF_RANGE, SUPPORTED } validity;
validity ray_validity(const rg_ray *ray);

#endif
