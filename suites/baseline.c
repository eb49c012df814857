#include "baseline.h"

#include "results_json.h"

static const char FORMAT[] = "raygauge-baseline";

// What may change while the baseline still holds: the kernel itself, and which of the rays are run.
static const char *const FREE_SETTINGS[] = {"kernel",     "fingerprint", "flushes_subnormals", "isa",
                                            "oracle",     "shapes",      "families",           "walk",
                                            "scene_name", NULL};

bool record_baseline(results *r, const char *path, problem *why) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            r->exceptions[kind][source] = exception_for(&r->cells[kind][source]);
        }
    }
    json_t *document = new_document(FORMAT);
    json_t *run = json_copy(r->run);
    for (const char *const *name = FREE_SETTINGS; *name; name++) {
        json_object_del(run, *name);
    }
    json_object_update_new(document, json_pack("{so so}", "run", run, "exceptions", exceptions_to_json(r)));
    bool written = write_json(path, document, why);
    json_decref(document);
    return written;
}

bool apply_baseline(results *r, const char *path, problem *why) {
    json_t *document = read_json(path, 0, NULL, why);
    const char *differs = differing_setting(r->run, json_object_get(document, "run"), FREE_SETTINGS);
    bool applied =
        document && check_document(document, FORMAT, path, why) &&
        (!differs ||
         FAIL(why, "%s was recorded with another setting of \"%s\"; use the same, or record it again", path,
              differs)) &&
        exceptions_from_json(r, json_object_get(document, "exceptions"), path, why);
    json_decref(document);
    return applied;
}
