#include "merge.h"

#include "base/memory.h"
#include "results_json.h"

#include <stdlib.h>

static results *read_shard(const char *path, problem *why) {
    json_t *document = read_json(path, 0, NULL, why);
    results *r = document ? results_from_json(document, path, why) : NULL;
    json_decref(document);
    if (r && !(r->shard >= 1 && r->shard <= r->shards && r->shards <= MOST_SHARDS)) {
        describe_problem(why, "%s: not the result of a run with --shard", path);
        free_results(r);
        return NULL;
    }
    return r;
}

static bool check_same_run(const results *total, const results *part, const char *first_path,
                           const char *path, problem *why) {
    // Machines differ, and the built-in kernels give the same bits on all of them.
    const char *differs = differing_setting(total->run, part->run, (const char *[]){"isa", NULL});
    json_t *exceptions[] = {exceptions_to_json(total, false), exceptions_to_json(part, false)};
    differs = total->shards != part->shards               ? "shard"
              : !json_equal(exceptions[0], exceptions[1]) ? "baseline"
                                                          : differs;
    json_decref(exceptions[0]);
    json_decref(exceptions[1]);
    return !differs ||
           FAIL(why, "%s and %s are from different runs: their \"%s\" differs", first_path, path, differs);
}

results *merge_shards(const char *const *paths, size_t count, problem *why) {
    results *total = read_shard(paths[0], why);
    if (!total) {
        return NULL;
    }
    const char **seen = zeroed((size_t)total->shards + 1, sizeof *seen);
    seen[total->shard] = paths[0];
    bool merged = true;
    for (size_t i = 1; i < count && merged; i++) {
        results *part = read_shard(paths[i], why);
        merged = part && check_same_run(total, part, paths[0], paths[i], why) &&
                 (!seen[part->shard] || FAIL(why, "shard %d/%d is there twice: %s and %s", part->shard,
                                             part->shards, seen[part->shard], paths[i]));
        if (merged) {
            seen[part->shard] = paths[i];
            add_results(total, part);
        }
        free_results(part);
    }
    for (int shard = 1; shard <= total->shards && merged; shard++) {
        merged = seen[shard] || FAIL(why, "shard %d/%d is missing", shard, total->shards);
    }
    free(seen);
    total->shard = total->shards = 0;
    if (!merged) {
        free_results(total);
        return NULL;
    }
    return total;
}
