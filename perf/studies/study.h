// The claims made for spherical ray tracing, measured; and where rasterising beats a tree.
#ifndef PERF_STUDIES_STUDY_H
#define PERF_STUDIES_STUDY_H

#include "formats/results/study.h"

// The caller frees it.
study run_study(void);

#endif
