#include "results.h"

#include "base/memory.h"

#include <stdlib.h>

static void clear_cell(cell *c) {
    *c = (cell){0};
    for (int bin = 0; bin < BINS; bin++) {
        c->by_gap[bin] = c->by_distance[bin] = -1;
    }
}

results *new_results(run_settings run) {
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
        for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
            for (int source = 0; source < SOURCE_COUNT; source++) {
                free(r->cells[kind][source].faulty.rays);
                free(r->exceptions[kind][source].rays.rays);
            }
        }
        free_settings(&r->run);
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
    if (is_earlier(&part->first_newly_gross, &total->first_newly_gross)) {
        total->first_newly_gross = part->first_newly_gross;
    }
    for (int bin = 0; bin < BINS; bin++) {
        total->by_gap[bin] = fmax(total->by_gap[bin], part->by_gap[bin]);
        total->by_distance[bin] = fmax(total->by_distance[bin], part->by_distance[bin]);
    }
}

static void add_rival_stats(rival_stats *total, const rival_stats *part) {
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
        add_rival_stats(&total->rival_by_shape[kind], &part->rival_by_shape[kind]);
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const cell *c = &part->cells[kind][source];
            add_cell(&total->cells[kind][source], c);
            for (size_t i = 0; i < c->faulty.count; i++) {
                add_faulty_ray(&total->cells[kind][source].faulty, c->faulty.rays[i]);
            }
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
    for (rg_kind k = RG_NO_SHAPE + 1; k < RG_KIND_COUNT; k++) {
        for (int source = 0; source < SOURCE_COUNT && (k == kind || kind == RG_NO_SHAPE); source++) {
            add_cell(&total, &r->cells[k][source]);
        }
    }
    return total;
}

// In fewer rays than this, a share of 1% is within chance.
enum { ENOUGH_RAYS = 1000 };

const char *lacks_force(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    uint64_t rays = c->counts[RAYS];
    // A shard leaves the check to the merge.
    if (source >= FAMILY_COUNT || rays < ENOUGH_RAYS || r->shards > 1) {
        return nullptr;
    }
    // A mesh or a composition may be full or empty enough to leave a family no hits or no misses.
    bool simple = rg_is_simple(kind);
    if (simple && FAMILIES[source].expects_hits && 100 * c->counts[FORCED_HITS] < rays) {
        return "under 1% of its rays are forced hits";
    }
    if (simple && FAMILIES[source].expects_misses && 100 * c->counts[FORCED_MISSES] < rays) {
        return "under 1% of its rays are forced misses";
    }
    return 100 * (c->counts[FORCED_HITS] + c->counts[FORCED_MISSES]) < rays
               ? "under 1% of its answers are forced"
               : nullptr;
}

static uint64_t count_over(const results *r, rg_kind kind, int sources, int which) {
    uint64_t count = 0;
    for (int source = 0; source < sources; source++) {
        count += r->cells[kind][source].counts[which];
    }
    return count;
}

const char *proves_nothing(const results *r, rg_kind kind) {
    uint64_t rays = count_over(r, kind, SOURCE_COUNT, RAYS);
    if (rays == 0 || r->shards > 1) {
        return nullptr;
    }
    if (count_over(r, kind, SOURCE_COUNT, INVALID_RAYS) == rays) {
        return "none of its rays is valid";
    }
    uint64_t misses = count_over(r, kind, SOURCE_COUNT, FORCED_MISSES);
    if (kind == RG_COMPOSITION && r->run.is_sampled && misses == rays) {
        return "no ray came near a zero of the value";
    }
    uint64_t drawn = count_over(r, kind, FAMILY_COUNT, RAYS);
    uint64_t forced =
        count_over(r, kind, FAMILY_COUNT, FORCED_HITS) + count_over(r, kind, FAMILY_COUNT, FORCED_MISSES);
    return drawn >= ENOUGH_RAYS && 100 * forced < drawn ? "under 1% of its answers are forced" : nullptr;
}

fault_summary summarise_faults(const cell *c) {
    fault_summary summary = {c->counts[FAULTY], c->worst.verdict.error, 0};
    for (fault kind = 0; kind < FAULT_COUNT; kind++) {
        summary.kinds |= c->faults[kind] > 0 ? 1U << kind : 0;
    }
    return summary;
}

static fault_change change_at(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    const exception *recorded = &r->exceptions[kind][source];
    fault_change change = {recorded->summary, summarise_faults(c), c->counts[APPEARED],
                           c->counts[NEWLY_GROSS]};
    if ((recorded->lacks_rays || change.before.faults == 0) && change.now.faults > change.before.faults) {
        change.appeared = change.now.faults - change.before.faults;
    }
    return change;
}

static void add_summary(fault_summary *total, fault_summary part) {
    *total = (fault_summary){total->faults + part.faults, fmax(total->error, part.error),
                             total->kinds | part.kinds};
}

const char *regression_at(const results *r, rg_kind kind, int source) {
    fault_change whole = {0};
    for (int each = 0; each < SOURCE_COUNT; each++) {
        if (r->cells[kind][each].counts[RAYS] > 0) {
            fault_change part = change_at(r, kind, each);
            add_summary(&whole.before, part.before);
            add_summary(&whole.now, part.now);
            whole.appeared += part.appeared;
        }
    }
    fault_change part = change_at(r, kind, source);
    return regression_in(&part, &whole);
}

bool is_excused(const results *r, rg_kind kind, int source) {
    return r->cells[kind][source].counts[FAULTY] > 0 && !regression_at(r, kind, source);
}

bool cell_passes(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    return c->counts[RAYS] == 0 || ((c->counts[FAULTY] == 0 || is_excused(r, kind, source)) &&
                                    c->counts[UNDECIDED] == 0 && !proves_nothing(r, kind));
}

bool shape_passes(const results *r, rg_kind kind) {
    bool passed = true;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        passed &= cell_passes(r, kind, source);
    }
    return passed;
}

static void add_mesh_of(const finding *f, const rg_mesh ***meshes, size_t *count) {
    bool is_new = f->shape.kind == RG_MESH && (f->verdict.fault != FAULT_NONE || f->verdict.undecided);
    for (size_t i = 0; i < *count && is_new; i++) {
        is_new = (*meshes)[i] != f->shape.as.mesh;
    }
    if (is_new) {
        *meshes = with_room(*meshes, *count, sizeof(const rg_mesh *));
        (*meshes)[(*count)++] = f->shape.as.mesh;
    }
}

const rg_mesh **meshes_with_faults(const results *r, size_t *count) {
    const rg_mesh **meshes = nullptr;
    *count = 0;
    for (const cell *c = r->cells[RG_MESH]; c < r->cells[RG_MESH] + SOURCE_COUNT; c++) {
        add_mesh_of(&c->worst, &meshes, count);
        add_mesh_of(&c->first_undecided, &meshes, count);
        add_mesh_of(&c->first_newly_gross, &meshes, count);
    }
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        add_mesh_of(&r->groups.slots[i].plainest, &meshes, count);
    }
    return meshes;
}

uint64_t count_disputes(const results *r, dispute first) {
    uint64_t count = 0;
    for (int shape = 0; shape < RG_KIND_COUNT; shape++) {
        for (dispute kind = first; kind < DISPUTE_KINDS; kind++) {
            count += r->rival_by_shape[shape].counts[kind];
        }
    }
    return count;
}

bool results_pass(const results *r) {
    bool passed = count_disputes(r, RIVAL_WRONG) == 0;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        passed &= shape_passes(r, kind);
    }
    return passed;
}
