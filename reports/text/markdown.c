#include "markdown.h"

#include "base/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 20 };

// As entities, marks mean nothing to Markdown or HTML, and mention nobody.
static void put_plain(FILE *file, const char *before, const char *text) {
    fputs(before, file);
    for (; *text; text++) {
        if (strchr("\\`*_[]<>&|~#!@$", *text)) {
            fprintf(file, "&#%d;", *text);
        } else {
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
        }
    }
}

static void put_run(FILE *file, const verify_run *run) {
    put_plain(file, "| ", run->label);
    put_plain(file, " | ", shown_shape(run, "catalogue"));
    fputs(run->file.passed ? " | pass" : " | **FAIL**", file);
    if (run->file.passed && run->file.exceptions.count > 0) {
        fprintf(file, ", %zu recorded exceptions", run->file.exceptions.count);
    }
    cell_totals all = totals_of(run, nullptr);
    fprintf(file, " | %.0f | %.0f | %.3g |\n", all.faults, all.rays, all.worst);
}

static void put_accuracy(FILE *file, const verify_runs *runs) {
    if (runs->count > 0) {
        fputs(
            "\n| Kernel, method | On | Verdict | Faults | Rays | Worst error (limit 16) |\n|---|---|---|--:|--:|--:|\n",
            file);
    }
    for (size_t i = 0; i < runs->count; i++) {
        put_run(file, &runs->items[i]);
    }
    run_failure first[MOST_LINES / 2];
    size_t count = list_first_failures(runs, first, COUNT_OF(first));
    for (size_t i = 0; i < count; i++) {
        put_plain(file, i == 0 ? "\n- " : "- ", first[i].run->label);
        put_plain(file, " on the ", shown_shape(first[i].run, first[i].failure->shape));
        put_plain(file, ": ", first[i].failure->words);
        fputc('\n', file);
    }
}

// Every case that is not the same is listed, so that no change goes unmentioned for being noisy.
static void put_comparison(FILE *file, const comparison *compared) {
    put_plain(file, "\n### ", compared->head);
    put_plain(file, " against ", compared->base);
    put_plain(file, "\n\n", compared->summary);
    const char *heading = "\n\n| Case | Verdict | Time, head / base | Beside time |\n|---|---|---|---|";
    for (size_t i = 0; i < compared->cases.count; i++) {
        const compared_case *c = &compared->cases.items[i];
        if (is_unchanged(c)) {
            continue;
        }
        fputs(heading, file);
        heading = "";
        put_plain(file, "\n| ", c->name);
        put_plain(file, " | ", c->verdict);
        fputs(" |", file);
        if (isfinite(c->ratio)) {
            fprintf(file, " %.3f (%.3f to %.3f)", c->ratio, c->low, c->high);
        }
        put_plain(file, " | ", c->remark);
        fputs(" |", file);
    }
    fputc('\n', file);
}

static void put_steps(FILE *file, const history *h) {
    for (size_t i = 0; i < h->trend_count && i < MOST_LINES && h->series.items[i].step_count > 0; i++) {
        const series *s = &h->series.items[i];
        const step_change *step = &s->steps[s->step_count - 1];
        char *place = step_place(s, step);
        put_plain(file, i == 0 ? "\n### Steps in the history\n\n- " : "- ", s->name);
        put_plain(file, ": ", s->quantity);
        fprintf(file, " went from %.3g to %.3g", step->before, step->after);
        put_plain(file, " at ", place);
        fputc('\n', file);
        free(place);
    }
}

bool write_markdown(const char *path, const collection *all, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    fputs("## raygauge\n", out.file);
    for (size_t i = 0; i < all->damaged.count; i++) {
        put_plain(out.file, "\nLeft out: ", all->damaged.items[i]);
        fputc('\n', out.file);
    }
    put_accuracy(out.file, &all->runs);
    for (size_t i = 0; i < all->comparisons.count; i++) {
        put_comparison(out.file, &all->comparisons.items[i]);
    }
    put_steps(out.file, &all->history);
    if (all->cases.count > 0) {
        fprintf(out.file, "\nThe site has the times of %zu cases.\n", all->cases.count);
    }
    return finish_output(&out, why);
}
