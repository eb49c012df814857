#include "merge.h"

#include "base/memory.h"
#include "base/text.h"
#include "storage.h"

#include <stdlib.h>

static results *read_shard(const char *path, problem *why) {
    results *r = read_results(path, why);
    if (r && !(r->shard >= 1 && r->shard <= r->shards && r->shards <= MOST_SHARDS)) {
        describe_problem(why, "%s: not the result of a run with --shard", path);
        free_results(r);
        return nullptr;
    }
    return r;
}

static bool is_same_exception(const exception *a, const exception *b) {
    if (a->summary.faults == 0 && b->summary.faults == 0) {
        return true;
    }
    return a->summary.faults == b->summary.faults && a->summary.error == b->summary.error &&
           a->summary.kinds == b->summary.kinds && a->lacks_rays == b->lacks_rays;
}

static bool have_same_exceptions(const results *a, const results *b) {
    bool same = true;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            same &= is_same_exception(&a->exceptions[kind][source], &b->exceptions[kind][source]);
        }
    }
    return same;
}

// null, or what differs. The caller frees it.
static char *difference_between(const results *a, const results *b) {
    if (a->shards != b->shards) {
        return formatted("shard");
    }
    return have_same_exceptions(a, b) ? difference_between_shards(&a->run, &b->run) : formatted("baseline");
}

static bool check_same_run(const results *total, const results *part, const char *first_path,
                           const char *path, problem *why) {
    char *differs = difference_between(total, part);
    bool same = !differs || FAIL(why, "%s and %s are from different runs: their \"%s\" differs", first_path,
                                 path, differs);
    free(differs);
    return same;
}

results *merge_shards(const char *const *paths, size_t count, problem *why) {
    results *total = read_shard(paths[0], why);
    if (!total) {
        return nullptr;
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
        return nullptr;
    }
    return total;
}
