// Whether a triangle kernel is watertight: it is run on every face of small fans and closed meshes, with rays
// through their shared edges and vertices that must cross the surface.
#ifndef SUITES_VERIFY_LEAKS_H
#define SUITES_VERIFY_LEAKS_H

#include "worker.h"

// Examines up to BLOCK_RAYS rays, from index `first`, on one mesh. Returns the incident, if there was one.
fault examine_mesh(verify_worker *x, uint64_t seed, const working_range *range, uint64_t first, size_t count);

#endif
