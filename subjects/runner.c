#include "runner.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/ray_files.h"
#include "plugins/host.h"

#include <stdio.h>
#include <stdlib.h>

struct runner {
    query query;
    host *host;
    block blocks[RUNNER_BLOCKS];
};

void report_incident(const subject *s, const incident *what, const rg_ray *ray) {
    fprintf(stderr, "raygauge: the kernel %s %s%s%s%s on the ray ", s->name, fault_words(what->fault),
            *what->words ? " (" : "", what->words, *what->words ? ")" : "");
    write_ray(stderr, ray, true);
}

runner *open_runner(const query *q) {
    runner *r = zeroed(1, sizeof *r);
    r->query = *q;
    return r;
}

void close_runner(runner *r) {
    stop_host(r->host);
    release_raster();
    free(r);
}

block *runner_blocks(runner *r) {
    return r->blocks;
}

static size_t run_apart(runner *r, block *blocks, size_t count, incident *what) {
    problem why;
    r->host = r->host ? r->host : start_host(r->query.subject->plugin, nullptr, &why);
    if (!r->host) {
        *what = (incident){.fault = FAULT_CRASHED};
        snprintf(what->words, sizeof what->words, "%.150s", why.text);
        return 0;
    }
    size_t done = run_in_host(r->host, &r->query, blocks, count, what);
    if (done < count) {
        stop_host(r->host);
        r->host = nullptr;
    }
    return done;
}

static void find_culprit(runner *r, const block *failed, incident *what) {
    block *alone = zeroed(1, sizeof *alone);
    *alone = *failed;
    alone->count = 1;
    alone->lengths = NO_FURTHER_BATCHES;
    incident again = {FAULT_NONE};
    for (size_t i = 0; i < failed->count && again.fault == FAULT_NONE; i++) {
        alone->rays[0] = failed->rays[i];
        run_apart(r, alone, 1, &again);
        again.ray = i;
    }
    if (again.fault != FAULT_NONE) {
        *what = again;
    } else {
        append_text(what->words, sizeof what->words,
                    "%sin a batch that began with this ray, but on no ray alone", *what->words ? "; " : "");
    }
    free(alone);
}

size_t run_blocks(runner *r, size_t count, incident *what) {
    if (!r->query.subject->plugin || count == 0) {
        for (size_t i = 0; i < count; i++) {
            run_block(&r->query, &r->blocks[i]);
        }
        return count;
    }
    size_t done = run_apart(r, r->blocks, count, what);
    // A further batch holds only rays that the kernel has just got through.
    if (done < count && what->batch.is_further) {
        append_text(what->words, sizeof what->words, ", ");
        describe_batch(&what->batch, false, what->words, sizeof what->words);
    } else if (done < count && r->blocks[done].count > 1) {
        find_culprit(r, &r->blocks[done], what);
    }
    return done;
}
