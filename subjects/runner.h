// Runs a kernel on blocks of rays, apart from this process if it is a plug-in. Each thread has its own
// runner.
#ifndef SUBJECTS_RUNNER_H
#define SUBJECTS_RUNNER_H

#include "block.h"

// Says so on standard error, with the ray.
void report_incident(const subject *s, const incident *what, const rg_ray *ray);

typedef struct runner runner;

runner *open_runner(const query *q);
void close_runner(runner *r);

// Where to put the shapes and rays, and find the answers: RUNNER_BLOCKS blocks.
block *runner_blocks(runner *r);

// Returns how many blocks were answered. If that is not all, `what` tells what the next one did.
size_t run_blocks(runner *r, size_t count, incident *what);

#endif
