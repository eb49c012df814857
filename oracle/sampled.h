// The verdict on a march of a user's own value function, and on what it declares. Compiled code cannot be
// evaluated in MPFR, so it is sampled, and nothing here is certified.
#ifndef ORACLE_SAMPLED_H
#define ORACLE_SAMPLED_H

#include "value_probe.h"

// For a composition that is one custom value. Each ray also tries the declarations at a few points of its
// own.
verdict judge_by_sampling(const rg_march_options *march, const rg_shape *shape, const rg_ray *ray,
                          const answer *given, disproofs *found);

#endif
