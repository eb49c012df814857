// For each example scene, the scalar march that someone would write for that scene alone: the speed baseline.
#ifndef PERF_BENCH_HANDWRITTEN_MARCHES_H
#define PERF_BENCH_HANDWRITTEN_MARCHES_H

#include "subjects/subject.h"

// Its single t form, or null. It lays out the scene's balls on its first call, and is for one thread only.
entry_point *march_by_hand(const char *example);

#endif
