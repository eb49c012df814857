#include "baseline.h"

#include "formats/vocabulary.h"
#include "suites/results/storage.h"

bool record_baseline(results *r, const char *path, problem *why) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            r->exceptions[kind][source].summary = summarise_faults(&r->cells[kind][source]);
        }
    }
    return write_baseline(path, r, why);
}

static bool is_listed(const text_list *list, const char *name) {
    bool listed = false;
    for (size_t i = 0; i < list->count; i++) {
        listed |= strcmp(list->items[i], name) == 0;
    }
    return listed;
}

static bool check_nothing_gone(const run_settings *now, const run_settings *then, const char *path,
                               problem *why) {
    for (size_t i = 0; i < then->judged.count; i++) {
        const char *name = then->judged.items[i];
        if (!is_listed(&now->judged, name) && !is_listed(&now->not_judged, name)) {
            return FAIL(
                why, "%s was recorded with %s, which has gone; bring it back, or record the baseline again",
                path, name);
        }
    }
    return true;
}

static bool check_shapes(const verify_plan *plan, const results *recorded, const run_settings *then,
                         const char *path, problem *why) {
    const query *q = &plan->config.query;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        const char *declared = conventions_in_run(then, shape_name(kind));
        const char *declares = conventions_in_run(&recorded->run, shape_name(kind));
        bool was_there = declared != nullptr;
        for (int source = 0; source < SOURCE_COUNT; source++) {
            was_there |= recorded->exceptions[kind][source].summary.faults > 0;
        }
        if (was_there && !find_routine(q->subject, q->method, kind)) {
            return FAIL(
                why,
                "%s was recorded with the shape %s, which has gone; bring it back, or record the baseline again",
                path, shape_name(kind));
        }
        if (declared && declares && strcmp(declared, declares) != 0) {
            return FAIL(
                why,
                "%s was recorded with the conventions \"%s\" for the %s; use the same, or record it again",
                path, declared, shape_name(kind));
        }
    }
    return true;
}

// A baseline says nothing of a family that came after it.
static void leave_out_unknown_families(verify_plan *plan, const baseline_file *file) {
    for (int source = 0; source < FAMILY_COUNT && plan->families == 0; source++) {
        if (is_listed(&file->unknown_families, source_name(source))) {
            plan->left_out |= 1U << source;
        }
    }
}

results *apply_baseline(verify_plan *plan, const char *path, problem *why) {
    results *recorded = new_results(describe_run(plan));
    baseline_file file = {0};
    bool applied = read_baseline(path, recorded, &file, why) &&
                   check_shapes(plan, recorded, &file.run, path, why) &&
                   (plan->answers || check_nothing_gone(&recorded->run, &file.run, path, why));
    leave_out_unknown_families(plan, &file);
    free_baseline_file(&file);
    if (!applied) {
        free_results(recorded);
        return nullptr;
    }
    plan->config.baseline = recorded;
    return recorded;
}
