#include "publish.h"

#include "base/files.h"
#include "base/memory.h"
#include "common_options.h"
#include "formats/scene.h"
#include "perf/bench/history.h"
#include "reports/text/disputes.h"
#include "reports/text/failures.h"
#include "reports/text/junit.h"
#include "reports/text/overview.h"
#include "reports/text/verdict.h"
#include "suites/results/storage.h"
#include "suites/triage/passing_range.h"
#include "suites/triage/triage.h"

#include <inttypes.h>
#include <stdlib.h>

void add_publish_options(command_line *line, publish_options *o) {
    add_heading(line, "Output:");
    ADD_OPTIONS(
        line, {"verbose", nullptr, "list every family, not only those that fail", as_switch(&o->verbose)},
        json_option(&o->json), {"junit", "FILE", "write the results as JUnit XML", as_output(&o->junit)},
        history_option(&o->history));
}

static void print_diagnosis(FILE *file, const finding *example, const diagnosis *found) {
    if (found->convention) {
        fprintf(file, "  If that is by design, declare it with --conventions %s:%s\n",
                shape_name(example->shape.kind), found->convention);
    }
    if (found->needs_its_batch) {
        fprintf(
            file,
            "  It is right on this ray alone, and wrong only among the other rays of its batch (%s, number %" PRIu64
            ").\n",
            source_name(example->source), example->index);
    }
    if (found->reproducer) {
        fprintf(file, "  saved  %s.*\n", found->reproducer);
    }
}

static bool print_failures(FILE *file, const publish_options *o, const verify_plan *plan, const results *r,
                           problem *why) {
    size_t count = 0;
    group *failures = failures_to_show(r, &count);
    diagnosis *found = zeroed(count, sizeof *found);
    fflush(file);
    bool saved = !plan || diagnose(plan, r, failures, count, o->saves_reproducers, found, why);
    for (size_t i = 0; i < count; i++) {
        write_failure(file, failures, i);
        print_diagnosis(file, &failures[i].plainest, &found[i]);
        free(found[i].reproducer);
    }
    free(found);
    free(failures);
    return saved;
}

static void print_saved_meshes(FILE *file, const verify_plan *plan, const results *r) {
    size_t count = 0;
    problem why;
    if (!save_generated_meshes(plan, r, &count, &why)) {
        fprintf(file, "\nThe meshes could not be saved: %s\n", why.text);
    } else if (count > 0) {
        fprintf(file, "\nThe meshes that are named here are in %s/.\n", plan->corpus);
    }
}

static void print_passing_ranges(FILE *file, const verify_plan *plan, const results *r) {
    const char *heading = "\nWhere it does pass:\n";
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (!may_pass_in_a_range(r, kind)) {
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

static bool store(const publish_options *o, const results *r, problem *why) {
    return (!o->json || write_results(o->json, r, why)) && (!o->junit || write_junit(o->junit, r, why)) &&
           (!o->history || add_verify_to_history(o->history, r, o->cflags, why));
}

int publish(const publish_options *o, const verify_plan *plan, const results *r, problem *why) {
    bool stdout_is_taken = o->stdout_is_taken || is_standard_stream(o->json) || is_standard_stream(o->junit);
    FILE *file = stdout_is_taken ? stderr : stdout;
    bool written = store(o, r, why);
    write_overview(file, r, o->verbose || r->run.shapes.count == 1);
    if (!results_pass(r)) {
        problem later;
        written &= print_failures(file, o, plan, r, written ? why : &later);
        write_worst(file, r);
        if (plan && !plan->scene) {
            print_saved_meshes(file, plan, r);
        }
        if (plan && !plan->scene && plan->shards == 0 && !plan->config.baseline) {
            print_passing_ranges(file, plan, r);
        }
    }
    write_disputes(file, r);
    write_verdict(file, r);
    if (!written) {
        return EXIT_BAD_INPUT;
    }
    return results_pass(r) ? EXIT_PASSED : EXIT_FAULT;
}
