#include "results.h"

#include <stdlib.h>

static void clear_cell(cell *c) {
    *c = (cell){0};
    for (int bin = 0; bin < BINS; bin++) {
        c->by_gap[bin] = c->by_distance[bin] = -1;
    }
}

results *new_results(json_t *run) {
    results *r = zeroed(1, sizeof *r);
    r->run = run;
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            clear_cell(&r->cells[kind][source]);
        }
    }
    return r;
}

void free_results(results *r) {
    if (r) {
        json_decref(r->run);
        free(r);
    }
}

static void add_cell(cell *total, const cell *part) {
    for (int i = 0; i < COUNT_KINDS; i++) {
        total->counts[i] += part->counts[i];
    }
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        total->faults[kind] += part->faults[kind];
    }
    total->answer_hash += part->answer_hash;
    total->verdict_hash += part->verdict_hash;
    if (is_worse(&part->worst, &total->worst)) {
        total->worst = part->worst;
    }
    if (is_earlier(&part->first_undecided, &total->first_undecided)) {
        total->first_undecided = part->first_undecided;
    }
    for (int bin = 0; bin < BINS; bin++) {
        total->by_gap[bin] = fmax(total->by_gap[bin], part->by_gap[bin]);
        total->by_distance[bin] = fmax(total->by_distance[bin], part->by_distance[bin]);
    }
}

static void add_contest(contest *total, const contest *part) {
    for (int kind = 0; kind < DISPUTE_KINDS; kind++) {
        total->counts[kind] += part->counts[kind];
        for (int bin = 0; bin < BINS; bin++) {
            total->by_gap[bin][kind] += part->by_gap[bin][kind];
        }
        if (is_earlier(&part->examples[kind].first, &total->examples[kind].first)) {
            total->examples[kind] = part->examples[kind];
        }
    }
}

void add_results(results *total, const results *part) {
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        add_contest(&total->contests[kind], &part->contests[kind]);
        for (int source = 0; source < SOURCE_COUNT; source++) {
            add_cell(&total->cells[kind][source], &part->cells[kind][source]);
        }
    }
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        if (part->groups.slots[i].count > 0) {
            add_group(&total->groups, &part->groups.slots[i]);
        }
    }
}

cell total_of(const results *r, rg_kind kind) {
    cell total;
    clear_cell(&total);
    for (rg_kind k = RG_SPHERE; k < RG_KIND_COUNT; k++) {
        for (int source = 0; source < SOURCE_COUNT && (k == kind || kind == RG_NO_SHAPE); source++) {
            add_cell(&total, &r->cells[k][source]);
        }
    }
    return total;
}

const char *lacks_force(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    // In fewer rays than this, a share of 1% is within chance. A shard leaves the check to the merge.
    enum { ENOUGH_RAYS = 1000 };
    uint64_t rays = c->counts[RAYS];
    if (source >= FAMILY_COUNT || rays < ENOUGH_RAYS || r->shards > 1) {
        return NULL;
    }
    // A mesh or a composition may be full or empty enough to leave a family no hits or no misses.
    bool simple = kind <= RG_LAST_SIMPLE;
    if (simple && FAMILIES[source].expects_hits && 100 * c->counts[FORCED_HITS] < rays) {
        return "under 1% of its rays are forced hits";
    }
    if (simple && FAMILIES[source].expects_misses && 100 * c->counts[FORCED_MISSES] < rays) {
        return "under 1% of its rays are forced misses";
    }
    return 100 * (c->counts[FORCED_HITS] + c->counts[FORCED_MISSES]) < rays
               ? "under 1% of its answers are forced"
               : NULL;
}

exception exception_for(const cell *c) {
    exception needed = {c->counts[FAULTY], c->worst.verdict.error, 0};
    for (fault kind = 0; kind < FAULT_COUNT; kind++) {
        needed.kinds |= c->faults[kind] > 0 ? 1U << kind : 0;
    }
    return needed;
}

bool is_excused(const results *r, rg_kind kind, int source) {
    // A run that a crash cut short has not shown that the rest is no worse.
    const unsigned incidents = 1U << FAULT_CRASHED | 1U << FAULT_HUNG | 1U << FAULT_CHANGED_MODE;
    exception needed = exception_for(&r->cells[kind][source]);
    const exception *recorded = &r->exceptions[kind][source];
    // The oracle's figures are good to under 1%.
    return needed.faults > 0 && needed.faults <= recorded->faults && needed.error <= 1.01 * recorded->error &&
           (needed.kinds & (~recorded->kinds | incidents)) == 0;
}

bool cell_passes(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    return (c->counts[FAULTY] == 0 || is_excused(r, kind, source)) && c->counts[UNDECIDED] == 0 &&
           !lacks_force(r, kind, source);
}

bool shape_passes(const results *r, rg_kind kind) {
    bool passed = true;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        passed &= cell_passes(r, kind, source);
    }
    return passed;
}

uint64_t count_disputes(const results *r, dispute first) {
    uint64_t count = 0;
    for (int shape = 0; shape < RG_KIND_COUNT; shape++) {
        for (dispute kind = first; kind < DISPUTE_KINDS; kind++) {
            count += r->contests[shape].counts[kind];
        }
    }
    return count;
}

bool results_pass(const results *r) {
    bool passed = count_disputes(r, RIVAL_WRONG) == 0;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        passed &= shape_passes(r, kind);
    }
    return passed;
}
