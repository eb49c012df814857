// The front page's verdicts, on accuracy and on comparisons.
#include "base/text.h"
#include "page.h"

#include <math.h>
#include <stdlib.h>

static bool has_passed(const json_t *result) {
    return json_is_true(json_object_get(result, "passed"));
}

char *failure_text(const json_t *failure) {
    double rays = figure_member(failure, "rays");
    return formatted("%s (%.0f ray%s)", text_member(failure, "words"), rays, rays == 1 ? "" : "s");
}

// Each run's most ordinary failure comes before any run's second.
json_t *worst_findings(const collection *results, size_t most) {
    json_t *findings = json_array();
    for (size_t rank = 0; rank < most; rank++) {
        const char *key = NULL;
        json_t *run = NULL;
        json_object_foreach(results->verifications, key, run) {
            json_t *failure = json_array_get(json_object_get(run, "failures"), rank);
            if (failure && !has_passed(run) && json_array_size(findings) < most) {
                char *label = kernel_label(run);
                json_array_append_new(findings, json_pack("{ss ss ss sf}", "run", label, "shape",
                                                          shape_in(run, failure), "words",
                                                          text_member(failure, "words"), "rays",
                                                          figure_member(failure, "rays")));
                free(label);
            }
        }
    }
    return findings;
}

static void add_findings(page *p) {
    json_t *findings = worst_findings(p->results, 12);
    fputs(json_array_size(findings) > 0 ? "<h2>Worst findings</h2>\n<ol>\n" : "", p->html);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach(findings, i, finding) {
        char *stem = stem_for_shape(text_member(finding, "shape"));
        put_text(p, "<li><b>", text_member(finding, "run"), "</b> on the ");
        fprintf(p->html,
                json_object_get(p->results->shapes, text_member(finding, "shape")) ? "<a href=\"%s.html\">"
                                                                                   : "<a>",
                stem);
        put_text(p, "", text_member(finding, "shape"), "</a>");
        char *text = failure_text(finding);
        put_text(p, ": ", text, "</li>\n");
        free(text);
        free(stem);
    }
    fputs(json_array_size(findings) > 0 ? "</ol>\n" : "", p->html);
    json_decref(findings);
}

static void add_run_row(page *p, const json_t *verification) {
    const json_t *run = json_object_get(verification, "run");
    standing all = standing_of(verification, NULL);
    char *label = kernel_label(verification);
    fputs("<tr>", p->html);
    add_text_cell(p, label);
    free(label);
    add_text_cell(p, json_is_string(json_object_get(run, "scene_name")) ? text_member(run, "scene_name")
                                                                        : "catalogue");
    size_t exceptions = json_array_size(json_object_get(verification, "exceptions"));
    fprintf(p->html,
            !has_passed(verification) ? "<td class=\"fail\">FAIL</td>"
            : exceptions > 0          ? "<td class=\"pass\">pass, %zu recorded exceptions</td>"
                                      : "<td class=\"pass\">pass</td>",
            exceptions);
    add_number_cell(p, all.rays, false);
    add_number_cell(p, all.faults, false);
    add_number_cell(p, all.worst, all.faults > 0);
    const json_t *range = json_object_get(run, "range");
    fprintf(p->html, "<td class=\"text\">%g:%g, %g, %g%s</td></tr>\n", figure_member(range, "min_size"),
            figure_member(range, "max_size"), figure_member(range, "max_distance"),
            figure_member(range, "max_offset"),
            json_is_true(json_object_get(run, "sampled")) ? "; sampled, not certified" : "");
}

void add_verdicts(page *p) {
    json_t *runs = p->results->verifications;
    size_t failed = 0;
    const char *key = NULL;
    json_t *run = NULL;
    json_object_foreach(runs, key, run) {
        failed += !has_passed(run);
    }
    if (json_object_size(runs) == 0) {
        return;
    }
    fprintf(
        p->html,
        "<h2>Accuracy: <span class=\"%s\">%zu of %zu runs pass</span></h2>\n<p>An answer's error is how far the ray or the surface would have to move to make it true, in "
        "units of u&thinsp;L. The limit is 16. A march's error is what remains beyond its tolerance, and inf is a leak or a NaN.</p>\n",
        failed > 0 ? "fail" : "pass", json_object_size(runs) - failed, json_object_size(runs));
    begin_table(p, "<kernel, method|<on|verdict|rays|faults|worst error|<sizes, distance, offset");
    json_object_foreach(runs, key, run) {
        add_run_row(p, run);
    }
    end_table(p);
    add_findings(p);
}

static void add_compared_cases(page *p, const json_t *comparison, bool same) {
    begin_table(p, "<case|<verdict|time, head / base|from|to|<changes beside time");
    size_t i = 0;
    json_t *c = NULL;
    json_array_foreach(json_object_get(comparison, "cases"), i, c) {
        if ((has_text(c, "verdict", "same") && !*text_member(c, "remark")) != same) {
            continue;
        }
        fputs("<tr>", p->html);
        add_text_cell(p, text_member(c, "name"));
        put_text(
            p, json_is_true(json_object_get(c, "fails")) ? "<td class=\"text fail\">" : "<td class=\"text\">",
            text_member(c, "verdict"), "</td>");
        for (const char *const *key = (const char *[]){"ratio", "low", "high", NULL}; *key; key++) {
            fprintf(p->html, isfinite(figure_member(c, *key)) ? "<td>%.3f</td>" : "<td></td>",
                    figure_member(c, *key));
        }
        add_text_cell(p, text_member(c, "remark"));
        fputs("</tr>\n", p->html);
    }
    end_table(p);
}

void add_comparisons(page *p) {
    size_t i = 0;
    json_t *comparison = NULL;
    json_array_foreach(p->results->comparisons, i, comparison) {
        put_text(p, "<h2>", text_member(comparison, "head"), " against ");
        put_text(p, "", text_member(comparison, "base"), "</h2>\n");
        put_text(p, has_passed(comparison) ? "<p class=\"pass\">" : "<p class=\"fail\">",
                 text_member(comparison, "summary"), "</p>\n");
        add_compared_cases(p, comparison, false);
        fputs("<details><summary>The cases that are the same</summary>", p->html);
        add_compared_cases(p, comparison, true);
        fputs("</details>\n", p->html);
    }
}
