// Runs a kernel on blocks of rays. Each thread has a runner of its own.
#ifndef SUBJECTS_RUNNER_H
#define SUBJECTS_RUNNER_H

#include "block.h"

enum { RUNNER_BLOCKS = 32 };

typedef struct runner runner;

runner *open_runner(const query *q);
void close_runner(runner *r);

// Where to put the shapes and rays, and find the answers: RUNNER_BLOCKS blocks.
block *runner_blocks(runner *r);

void run_blocks(runner *r, size_t count);

#endif
