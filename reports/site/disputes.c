// Where two kernels disagree on a shape, for each run with --against.
#include "formats/disputes.h"
#include "page.h"

#include <stdlib.h>
#include <string.h>

static char *words_for(const json_t *run, dispute kind) {
    return dispute_words(kind, text_member(run, "kernel"), text_member(run, "against"));
}

static double sum_of(const json_t *counts) {
    double sum = 0;
    for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
        sum += figure_member(counts, DISPUTE_KEYS[kind]);
    }
    return sum;
}

static void add_contest(page *p, const json_t *run, const json_t *contested) {
    put_text(p, "<h2>", text_member(run, "kernel"), " against ");
    put_text(p, "", text_member(run, "against"), "</h2>\n");
    begin_table(p, "<answers|rays|share, %");
    chart *c = json_object();
    const json_t *counts = json_object_get(contested, "counts");
    for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
        char *words = words_for(run, kind);
        double count = figure_member(counts, DISPUTE_KEYS[kind]);
        fputs("<tr>", p->html);
        add_text_cell(p, words);
        add_number_cell(p, count, kind >= FIRST_WRONG && count > 0);
        add_number_cell(p, 100 * count / sum_of(counts), false);
        fputs("</tr>\n", p->html);
        size_t i = 0;
        json_t *bin = NULL;
        json_array_foreach(json_object_get(contested, "by_gap"), i, bin) {
            if (kind != NO_DISPUTE) {
                add_series(c, words);
            }
            if (kind != NO_DISPUTE && figure_member(bin, DISPUTE_KEYS[kind]) > 0) {
                add_point(c, words, figure_member(bin, "gap"),
                          100 * figure_member(bin, DISPUTE_KEYS[kind]) / sum_of(bin));
            }
        }
        free(words);
    }
    end_table(p);
    fputs("<div class=\"plots\">\n", p->html);
    add_figure(p, c, "disputes-gap", "Disagreements against grazing gap");
    fputs("</div>\n", p->html);
}

void add_disputes(page *p, const char *shape) {
    const char *key = NULL;
    json_t *verification = NULL;
    json_object_foreach(p->results->verifications, key, verification) {
        size_t i = 0;
        json_t *contested = NULL;
        json_array_foreach(json_object_get(verification, "contests"), i, contested) {
            if (strcmp(shape_in(verification, contested), shape) == 0) {
                add_contest(p, json_object_get(verification, "run"), contested);
            }
        }
    }
}
