#include "baseline.h"

#include "formats/scene.h"
#include "suites/results/migration.h"
#include "suites/results/results_json.h"

static const char FORMAT[] = "raygauge-baseline";

// What may change while the baseline still holds: the kernel itself, and which of the rays are run. The first
// two are recorded, since what the kernel had must still be there.
static const char *const FREE_SETTINGS[] = {
    "shapes", "judged", "not_judged", "kernel",   "flags", "fingerprint", "flushes_subnormals",
    "isa",    "oracle", "families",   "left_out", "walk",  "scene_name",  NULL};

bool record_baseline(results *r, const char *path, problem *why) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            r->exceptions[kind][source].summary = summarise_faults(&r->cells[kind][source]);
        }
    }
    json_t *document = new_document(FORMAT);
    json_t *run = json_copy(r->run);
    for (const char *const *name = FREE_SETTINGS + 2; *name; name++) {
        json_object_del(run, *name);
    }
    json_object_update_new(document,
                           json_pack("{so so}", "run", run, "exceptions", exceptions_to_json(r, true)));
    bool written = write_json(path, document, why);
    json_decref(document);
    return written;
}

static bool is_listed(const json_t *list, const json_t *name) {
    bool listed = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        listed |= json_equal(json_array_get(list, i), name);
    }
    return listed;
}

static bool check_nothing_gone(const results *now, const json_t *then, const char *path, problem *why) {
    size_t i = 0;
    json_t *name = NULL;
    json_array_foreach(json_object_get(then, "judged"), i, name) {
        if (!is_listed(json_object_get(now->run, "judged"), name) &&
            !is_listed(json_object_get(now->run, "not_judged"), name)) {
            return FAIL(
                why, "%s was recorded with %s, which has gone; bring it back, or record the baseline again",
                path, json_string_value(name));
        }
    }
    return true;
}

static bool check_shapes(const verify_plan *plan, const results *recorded, const json_t *then,
                         const char *path, problem *why) {
    const query *q = &plan->exam.query;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        const json_t *declared = json_object_get(json_object_get(then, "shapes"), shape_name(kind));
        const json_t *declares = json_object_get(json_object_get(recorded->run, "shapes"), shape_name(kind));
        bool was_there = declared != NULL;
        for (int source = 0; source < SOURCE_COUNT; source++) {
            was_there |= recorded->exceptions[kind][source].summary.faults > 0;
        }
        if (was_there && !find_routine(q->subject, q->method, kind)) {
            return FAIL(
                why,
                "%s was recorded with the shape %s, which has gone; bring it back, or record the baseline again",
                path, shape_name(kind));
        }
        if (declared && declares && !json_equal(declared, declares)) {
            return FAIL(
                why,
                "%s was recorded with the conventions \"%s\" for the %s; use the same, or record it again",
                path, json_string_value(declared), shape_name(kind));
        }
    }
    return true;
}

// A baseline says nothing of a family that came after it.
static void leave_out_unknown_families(verify_plan *plan, const json_t *document) {
    for (int source = 0; source < FAMILY_COUNT && plan->families == 0; source++) {
        json_t *name = json_string(source_name(source));
        plan->left_out |= (unsigned)is_listed(json_object_get(document, "unknown_families"), name) << source;
        json_decref(name);
    }
}

results *apply_baseline(verify_plan *plan, const char *path, problem *why) {
    results *recorded = new_results(describe_run(plan));
    json_t *document = read_json(path, 0, NULL, why);
    bool applied = document && check_document(document, FORMAT, path, why);
    if (applied) {
        migrate_baseline(document);
        json_t *then = json_object_get(document, "run");
        const char *differs = differing_setting(recorded->run, then, FREE_SETTINGS);
        applied =
            (!differs ||
             FAIL(why, "%s was recorded with another setting of \"%s\"; use the same, or record it again",
                  path, differs)) &&
            exceptions_from_json(recorded, json_object_get(document, "exceptions"), path, why) &&
            check_shapes(plan, recorded, then, path, why) &&
            (plan->answers || check_nothing_gone(recorded, then, path, why));
        leave_out_unknown_families(plan, document);
    }
    json_decref(document);
    if (!applied) {
        free_results(recorded);
        return NULL;
    }
    plan->exam.baseline = recorded;
    return recorded;
}
