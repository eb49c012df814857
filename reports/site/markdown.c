// The report in a few lines of Markdown, for a pull request.
#include "base/text.h"
#include "page.h"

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

static void put_accuracy(FILE *file, const collection *results) {
    fputs(
        json_object_size(results->verifications) > 0
            ? "\n| Kernel, method | On | Verdict | Faults | Rays | Worst error (limit 16) |\n|---|---|---|--:|--:|--:|\n"
            : "",
        file);
    const char *key = NULL;
    json_t *run = NULL;
    json_object_foreach(results->verifications, key, run) {
        standing all = standing_of(run, NULL);
        char *label = kernel_label(run);
        const char *scene = text_member(json_object_get(run, "run"), "scene_name");
        size_t exceptions = json_array_size(json_object_get(run, "exceptions"));
        put_plain(file, "| ", label);
        put_plain(file, " | ", *scene ? scene : "catalogue");
        fprintf(file,
                !json_is_true(json_object_get(run, "passed")) ? " | **FAIL**"
                : exceptions > 0                              ? " | pass, %zu recorded exceptions"
                                                              : " | pass",
                exceptions);
        fprintf(file, " | %.0f | %.0f | %.3g |\n", all.faults, all.rays, all.worst);
        free(label);
    }
    json_t *findings = worst_findings(results, MOST_LINES / 2);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach(findings, i, finding) {
        put_plain(file, i == 0 ? "\n- " : "- ", text_member(finding, "run"));
        put_plain(file, " on the ", text_member(finding, "shape"));
        put_plain(file, ": ", text_member(finding, "words"));
        fputc('\n', file);
    }
    json_decref(findings);
}

// Every case that is not the same is listed, so that no change goes unmentioned for being noisy.
static void put_comparison(FILE *file, const json_t *comparison) {
    put_plain(file, "\n### ", text_member(comparison, "head"));
    put_plain(file, " against ", text_member(comparison, "base"));
    put_plain(file, "\n\n", text_member(comparison, "summary"));
    const char *heading = "\n\n| Case | Verdict | Time, head / base | Beside time |\n|---|---|---|---|";
    size_t i = 0;
    json_t *c = NULL;
    json_array_foreach(json_object_get(comparison, "cases"), i, c) {
        if (!has_text(c, "verdict", "same") || *text_member(c, "remark")) {
            fputs(heading, file);
            heading = "";
            put_plain(file, "\n| ", text_member(c, "name"));
            put_plain(file, " | ", text_member(c, "verdict"));
            fprintf(file, isfinite(figure_member(c, "ratio")) ? " | %.3f (%.3f to %.3f)" : " |",
                    figure_member(c, "ratio"), figure_member(c, "low"), figure_member(c, "high"));
            put_plain(file, " | ", text_member(c, "remark"));
            fputs(" |", file);
        }
    }
    fputc('\n', file);
}

static void put_steps(FILE *file, const site *s) {
    const series *all = s->results->history->all;
    for (size_t i = 0; i < s->trend_count && i < MOST_LINES && all[i].step_count > 0; i++) {
        const step_change *step = &all[i].steps[all[i].step_count - 1];
        char *place = step_place(&all[i], step);
        put_plain(file, i == 0 ? "\n### Steps in the history\n\n- " : "- ", all[i].name);
        put_plain(file, ": ", all[i].figure);
        fprintf(file, " went from %.3g to %.3g", step->before, step->after);
        put_plain(file, " at ", place);
        fputc('\n', file);
        free(place);
    }
}

bool write_summary(const site *s) {
    char *path = formatted("%s/summary.md", s->folder);
    output out;
    bool opened = open_output(&out, path, s->why);
    free(path);
    if (!opened) {
        return false;
    }
    fputs("## raygauge\n", out.file);
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(s->results->damaged, i, item) {
        put_plain(out.file, "\nLeft out: ", json_string_value(item));
        fputc('\n', out.file);
    }
    put_accuracy(out.file, s->results);
    json_array_foreach(s->results->comparisons, i, item) {
        put_comparison(out.file, item);
    }
    put_steps(out.file, s);
    if (json_object_size(s->results->timings) > 0) {
        fprintf(out.file, "\nThe site has the times of %zu cases.\n", json_object_size(s->results->timings));
    }
    return finish_output(&out, s->why);
}
