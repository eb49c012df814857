// Where two kernels disagree on a shape, for each run with --against.
#include "base/text.h"
#include "sections.h"

#include <stdlib.h>

static double per_cent(const double counts[DISPUTE_KINDS], dispute kind) {
    double sum = 0;
    for (dispute each = 0; each < DISPUTE_KINDS; each++) {
        sum += counts[each];
    }
    return 100 * counts[kind] / sum;
}

static void add_shares_by_gap(chart *c, const char *words, const stored_rival_stats *stats, dispute kind) {
    add_series(c, words);
    for (size_t i = 0; i < stats->by_gap.count; i++) {
        const gap_bin *bin = &stats->by_gap.items[i];
        if (bin->counts[kind] > 0) {
            add_point(c, words, bin->gap, per_cent(bin->counts, kind));
        }
    }
}

static void add_rival(page *p, const run_settings *run, const stored_rival_stats *stats) {
    put_text(p, "<h2>", run->kernel, " against ");
    put_text(p, "", or_empty(run->rival), "</h2>\n");
    begin_table(p, "<answers|rays|share, %");
    chart *c = new_chart();
    for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
        char *words = dispute_words(kind, run->kernel, or_empty(run->rival));
        fputs("<tr>", p->html);
        add_text_cell(p, words);
        add_number_cell(p, stats->counts[kind], kind >= FIRST_WRONG && stats->counts[kind] > 0);
        add_number_cell(p, per_cent(stats->counts, kind), false);
        fputs("</tr>\n", p->html);
        if (kind != NO_DISPUTE) {
            add_shares_by_gap(c, words, stats, kind);
        }
        free(words);
    }
    end_table(p);
    fputs("<div class=\"plots\">\n", p->html);
    add_figure(p, c, "disputes-gap", "Disagreements against grazing gap");
    fputs("</div>\n", p->html);
}

void add_disputes(page *p, const char *shape) {
    for (size_t i = 0; i < p->collected->runs.count; i++) {
        const verify_run *run = &p->collected->runs.items[i];
        for (size_t k = 0; k < run->file.rival_by_shape.count; k++) {
            const stored_rival_stats *stats = &run->file.rival_by_shape.items[k];
            if (is_shown_as(run, stats->shape, shape)) {
                add_rival(p, &run->file.run, stats);
            }
        }
    }
}
