// Timing the building of a mesh's tree.
#ifndef PERF_BENCH_BUILDS_H
#define PERF_BENCH_BUILDS_H

#include "subjects/subject.h"

// The items of this case are triangles.
void build_once(const call *c);

// The memory that a built mesh keeps in use, for each triangle.
double bytes_held(const call *c);

#endif
