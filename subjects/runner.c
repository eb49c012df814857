#include "runner.h"

#include <stdlib.h>

struct runner {
    query query;
    block blocks[RUNNER_BLOCKS];
};

runner *open_runner(const query *q) {
    runner *r = zeroed(1, sizeof *r);
    r->query = *q;
    return r;
}

void close_runner(runner *r) {
    free(r);
}

block *runner_blocks(runner *r) {
    return r->blocks;
}

void run_blocks(runner *r, size_t count) {
    for (size_t i = 0; i < count; i++) {
        run_block(&r->query, &r->blocks[i]);
    }
}
