// The verdict on a march of a user's own value function. Compiled code cannot be evaluated in MPFR, so the
// ray is sampled densely, and nothing here is certified.
#ifndef ORACLE_SAMPLED_H
#define ORACLE_SAMPLED_H

#include "oracle.h"

#include <raygauge/compose.h>

// For a composition that is one custom value. If its declared quality is disproved, `proof` says how.
verdict judge_by_sampling(const rg_march_options *march, const rg_shape *shape, const rg_ray *ray,
                          const answer *given, char *proof, size_t size);

#endif
