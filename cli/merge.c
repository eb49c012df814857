#include "suites/results/merge.h"
#include "publish.h"

#include <limits.h>

static int run(options *o, problem *why) {
    results *r = merge_shards((const char *const *)o->files, (size_t)o->file_count, why);
    int status = r ? publish(o, NULL, r, why) : EXIT_BAD_INPUT;
    free_results(r);
    return status;
}

const command MERGE_COMMAND = {
    "merge", "FILE...", "Join the JSON results of verify --shard into those of the whole run.",
    1,       INT_MAX,   "verbose json junit history",
    run};
