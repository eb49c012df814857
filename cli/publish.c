#include "publish.h"

#include "base/files.h"
#include "formats/scene.h"
#include "perf/bench/history.h"
#include "reports/text/junit.h"
#include "reports/text/summary.h"
#include "suites/results/results_json.h"
#include "suites/triage/passing_range.h"
#include "suites/triage/reproducer.h"
#include "suites/triage/shrink.h"

#include <inttypes.h>
#include <stdlib.h>

static bool explain_failure(FILE *file, const options *o, const verify_plan *plan, const results *r,
                            examiner *x, group *failures, size_t which, problem *why) {
    finding *example = &failures[which].plainest;
    const char *convention = plan ? fitting_convention(&plan->exam, r, &failures[which]) : NULL;
    bool stands_alone = !x || isolate(x, example);
    if (x && stands_alone && example->source != SOURCE_INPUT && example->source != SOURCE_CORPUS) {
        shrink(plan, x, example);
    }
    write_failure(file, failures, which);
    if (convention) {
        fprintf(file, "  If that is by design, declare it with --conventions %s:%s\n",
                shape_name(example->shape.kind), convention);
    }
    if (!stands_alone) {
        fprintf(
            file,
            "  It is right on this ray alone, and wrong only among the other rays of its batch (%s, number %" PRIu64
            ").\n",
            source_name(example->source), example->index);
    }
    if (!x || !stands_alone || is_sampled(&plan->exam.query, example->shape.kind) ||
        (!o->plan.corpus && plan->search_seconds == 0)) {
        return true;
    }
    char *stem = write_reproducer(&plan->exam, example, plan->corpus, why);
    if (stem) {
        fprintf(file, "  saved  %s.*\n", stem);
    }
    free(stem);
    return stem != NULL;
}

static bool explain_failures(FILE *file, const options *o, const verify_plan *plan, const results *r,
                             problem *why) {
    size_t count = 0;
    group *failures = failures_to_show(r, &count);
    examiner *x = plan && !plan->answers ? open_examiner(&plan->exam) : NULL;
    bool saved = true;
    for (size_t i = 0; i < count && saved; i++) {
        saved = explain_failure(file, o, plan, r, x, failures, i, why);
    }
    if (x) {
        close_examiner(x, NULL);
    }
    release_oracle();
    free(failures);
    return saved;
}

// The user has no file of a mesh that a family made.
static void save_meshes(FILE *file, const verify_plan *plan, const results *r) {
    size_t count = 0;
    const rg_mesh **saved = meshes_with_faults(r, &count);
    problem why;
    bool written = count > 0 && make_folders(plan->corpus, &why);
    for (size_t i = 0; i < count && written; i++) {
        written = write_meshes_of(&(rg_shape){RG_MESH, .as.mesh = saved[i]}, plan->corpus, &why);
    }
    if (count > 0) {
        fprintf(file,
                written ? "\nThe meshes that are named here are in %s/.\n"
                        : "\nThe meshes could not be saved: %s\n",
                written ? plan->corpus : why.text);
    }
    free(saved);
}

static void suggest_ranges(FILE *file, const verify_plan *plan, const results *r) {
    const char *heading = "\nWhere it does pass:\n";
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        cell total = total_of(r, kind);
        // Narrowing cannot speak for what only the search or the corpus found.
        uint64_t elsewhere =
            r->cells[kind][SOURCE_SEARCH].counts[FAULTY] + r->cells[kind][SOURCE_CORPUS].counts[FAULTY];
        if (kind > RG_LAST_SIMPLE || shape_passes(r, kind) || total.counts[FAULTY] == elsewhere ||
            total.faults[FAULT_HUNG] > 0) {
            continue;
        }
        fputs(heading, file);
        heading = "";
        fflush(file);
        working_range range;
        if (find_passing_range(plan, kind, &range)) {
            fprintf(file, "  --shape %s ", shape_name(kind));
            write_range(file, &range);
            fputc('\n', file);
        } else {
            fprintf(file, "  %s: in no range; it fails on ordinary shapes seen from nearby\n",
                    shape_name(kind));
        }
    }
}

static bool store(const options *o, const results *r, problem *why) {
    json_t *document = results_to_json(r);
    bool written = (!o->json || write_json(o->json, document, why)) &&
                   (!o->junit || write_junit(o->junit, r, why)) &&
                   (!o->history || add_to_history(o->history, document, o->cflags, why));
    json_decref(document);
    return written;
}

int publish(const options *o, const verify_plan *plan, const results *r, problem *why) {
    FILE *file = is_standard_stream(o->json) || is_standard_stream(o->junit) ||
                         is_standard_stream(o->record) || is_standard_stream(o->listing)
                     ? stderr
                     : stdout;
    bool written = store(o, r, why);
    write_overview(file, r, o->verbose || json_object_size(json_object_get(r->run, "shapes")) == 1);
    if (!results_pass(r)) {
        problem later;
        written &= explain_failures(file, o, plan, r, written ? why : &later);
        write_worst(file, r);
        if (plan && !plan->scene) {
            save_meshes(file, plan, r);
        }
        if (plan && !plan->scene && plan->shards == 0 && !o->baseline) {
            suggest_ranges(file, plan, r);
        }
    }
    write_disputes(file, r);
    write_verdict(file, r);
    return !written ? EXIT_BAD_INPUT : results_pass(r) ? EXIT_PASSED : EXIT_FAULT;
}
