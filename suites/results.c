#include "results.h"

#include <stdlib.h>

const char *source_name(int source) {
    static const char *const OTHERS[SOURCE_COUNT - FAMILY_COUNT] = {"input"};
    return source < FAMILY_COUNT ? FAMILIES[source].name : OTHERS[source - FAMILY_COUNT];
}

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

static bool comes_first(const finding *a, const finding *b) {
    return a->source != b->source ? a->source < b->source : a->index < b->index;
}

bool is_worse(const finding *a, const finding *b) {
    if (a->shape.kind == RG_NO_SHAPE || b->shape.kind == RG_NO_SHAPE) {
        return a->shape.kind != RG_NO_SHAPE;
    }
    return a->verdict.error != b->verdict.error ? a->verdict.error > b->verdict.error : comes_first(a, b);
}

void keep_first(finding *kept, const finding *offered) {
    if (offered->shape.kind != RG_NO_SHAPE &&
        (kept->shape.kind == RG_NO_SHAPE || comes_first(offered, kept))) {
        *kept = *offered;
    }
}

static void add_cell(cell *total, const cell *part) {
    for (int i = 0; i < COUNT_KINDS; i++) {
        total->counts[i] += part->counts[i];
    }
    total->answer_hash += part->answer_hash;
    total->verdict_hash += part->verdict_hash;
    if (is_worse(&part->worst, &total->worst)) {
        total->worst = part->worst;
    }
    keep_first(&total->first_undecided, &part->first_undecided);
    for (int bin = 0; bin < BINS; bin++) {
        total->by_gap[bin] = fmax(total->by_gap[bin], part->by_gap[bin]);
        total->by_distance[bin] = fmax(total->by_distance[bin], part->by_distance[bin]);
    }
}

void add_results(results *total, const results *part) {
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            add_cell(&total->cells[kind][source], &part->cells[kind][source]);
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

const char *lacks_force(const cell *c, int source) {
    // In fewer rays than this, a share of 1% is within chance.
    enum { ENOUGH_RAYS = 1000 };
    uint64_t rays = c->counts[RAYS];
    if (source >= FAMILY_COUNT || rays < ENOUGH_RAYS) {
        return NULL;
    }
    if (FAMILIES[source].expects_hits && 100 * c->counts[FORCED_HITS] < rays) {
        return "under 1% of its rays are forced hits";
    }
    if (FAMILIES[source].expects_misses && 100 * c->counts[FORCED_MISSES] < rays) {
        return "under 1% of its rays are forced misses";
    }
    return 100 * (c->counts[FORCED_HITS] + c->counts[FORCED_MISSES]) < rays
               ? "under 1% of its answers are forced"
               : NULL;
}

bool cell_passes(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    return c->counts[FAULTY] == 0 && c->counts[UNDECIDED] == 0 && !lacks_force(c, source);
}

bool results_pass(const results *r) {
    bool passed = true;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            passed &= cell_passes(r, kind, source);
        }
    }
    return passed;
}
