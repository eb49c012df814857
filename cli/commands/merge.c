#include "suites/results/merge.h"
#include "cli/publish.h"
#include "commands.h"

#include <limits.h>

static int run(command_line *line, problem *why) {
    publish_options options = {0};
    add_publish_options(line, &options);
    results *r = parse(line, why) ? merge_shards(line->files, (size_t)line->file_count, why) : nullptr;
    int status = r ? publish(&options, nullptr, r, why) : EXIT_BAD_INPUT;
    free_results(r);
    return status;
}

const command MERGE_COMMAND = {
    .name = "merge",
    .arguments = "FILE...",
    .purpose = "Join the JSON results of verify --shard into those of the whole run.",
    .least_files = 1,
    .most_files = INT_MAX,
    .run = run,
};
