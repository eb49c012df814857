#include "triage.h"

#include "base/files.h"
#include "formats/scene.h"
#include "reproducer.h"
#include "shrink.h"

#include <stdlib.h>

static bool rerun(const verify_plan *plan, verify_worker *x, finding *example, bool saves, diagnosis *found,
                  problem *why) {
    found->needs_its_batch = !isolate(x, example);
    if (found->needs_its_batch) {
        return true;
    }
    if (example->source != SOURCE_INPUT && example->source != SOURCE_CORPUS) {
        shrink(plan, x, example);
    }
    if (!saves || is_sampled(&plan->config.query, example->shape.kind)) {
        return true;
    }
    found->reproducer = write_reproducer(&plan->config, example, plan->corpus, why);
    return found->reproducer != nullptr;
}

bool diagnose(const verify_plan *plan, const results *r, group *failures, size_t count, bool saves,
              diagnosis *found, problem *why) {
    verify_worker *x = open_worker(&plan->config);
    bool saved = true;
    for (size_t i = 0; i < count; i++) {
        found[i] = (diagnosis){fitting_convention(&plan->config, r, &failures[i])};
        if (!plan->answers) {
            saved &= rerun(plan, x, &failures[i].plainest, saves && saved, &found[i], why);
        }
    }
    close_worker(x, nullptr);
    return saved;
}

bool save_generated_meshes(const verify_plan *plan, const results *r, size_t *count, problem *why) {
    const rg_mesh **meshes = meshes_with_faults(r, count);
    bool saved = *count == 0 || make_folders(plan->corpus, why);
    for (size_t i = 0; i < *count && saved; i++) {
        saved = write_meshes_of(&(rg_shape){RG_MESH, .as.mesh = meshes[i]}, plan->corpus, why);
    }
    free(meshes);
    return saved;
}

bool may_pass_in_a_range(const results *r, rg_kind kind) {
    cell total = total_of(r, kind);
    // Narrowing cannot speak for what only the search or the corpus found.
    uint64_t elsewhere =
        r->cells[kind][SOURCE_SEARCH].counts[FAULTY] + r->cells[kind][SOURCE_CORPUS].counts[FAULTY];
    return rg_is_simple(kind) && !shape_passes(r, kind) && total.counts[FAULTY] > elsewhere &&
           total.faults[FAULT_HUNG] == 0;
}
