#include "failures.h"

#include "finding.h"
#include "formats/vocabulary.h"

#include <inttypes.h>

group *failures_to_show(const results *r, size_t *count) {
    size_t all = 0;
    group *failures = distinct_groups(&r->groups, &all);
    *count = 0;
    for (size_t i = 0; i < all; i++) {
        if (!shape_passes(r, failures[i].plainest.shape.kind)) {
            failures[(*count)++] = failures[i];
        }
    }
    return failures;
}

void write_failure(FILE *file, const group *failures, size_t which) {
    const group *g = &failures[which];
    bool first_of_shape = true;
    for (size_t i = 0; i < which; i++) {
        first_of_shape &= failures[i].plainest.shape.kind != g->plainest.shape.kind;
    }
    char words[512];
    describe_group(g, words, sizeof words);
    fprintf(file, "%s%zu. %s: %s (%" PRIu64 " %s)\n",
            which == 0 ? "\nFailures, the most ordinary first:\n" : "", which + 1,
            shape_name(g->plainest.shape.kind), words, g->count, g->count == 1 ? "ray" : "rays");
    if (which < 3 || first_of_shape || is_incident(g->plainest.verdict.fault)) {
        write_finding(file, &g->plainest);
    }
    if (is_incident(g->plainest.verdict.fault)) {
        fputs("  Some of this shape's rays were not run after that.\n", file);
    }
}

// For a cell, or a shape's total.
static void write_trouble(FILE *file, rg_kind kind, const cell *c) {
    const finding *worst = &c->worst;
    if (c->counts[FAULTY] > 0) {
        fprintf(file, "\nThe worst %s ray (%s, number %" PRIu64 ", %s call): the kernel %s\n",
                shape_name(kind), source_name(worst->source), worst->index, FORM_NAMES[worst->form],
                fault_words(worst->verdict.fault));
        write_finding(file, worst);
    }
    if (is_finding(&c->first_newly_gross)) {
        fprintf(file,
                "\n%s: %" PRIu64
                " rays that were right in the baseline are now grossly wrong, such as this one\n",
                shape_name(kind), c->counts[NEWLY_GROSS]);
        write_finding(file, &c->first_newly_gross);
    }
    if (c->counts[UNDECIDED] > 0) {
        fprintf(file, "\n%s: the oracle could not decide %" PRIu64 " rays, such as this one\n",
                shape_name(kind), c->counts[UNDECIDED]);
        write_finding(file, &c->first_undecided);
    }
}

static void write_if_nothing_proved(FILE *file, const results *r, rg_kind kind) {
    if (proves_nothing(r, kind)) {
        fprintf(file, "\n%s: this run proves nothing: %s\n", shape_name(kind), proves_nothing(r, kind));
    }
}

void write_cell_trouble(FILE *file, const results *r, rg_kind kind, int source) {
    write_trouble(file, kind, &r->cells[kind][source]);
    write_if_nothing_proved(file, r, kind);
}

void write_worst(FILE *file, const results *r) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (!shape_passes(r, kind)) {
            cell total = total_of(r, kind);
            write_trouble(file, kind, &total);
            write_if_nothing_proved(file, r, kind);
        }
    }
}
