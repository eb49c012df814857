// A shape's accuracy, and that against its speed, for every kernel that was verified on it.
#include "base/text.h"
#include "page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// On 65,536 aimed rays, or NaN.
static double time_of(const collection *results, const char *shape, const json_t *run, const char *call) {
    char *name = formatted("%s/%s/aimed/%s/%s/65536", shape, text_member(run, "method"),
                           text_member(run, "kernel"), call);
    const json_t *timing = json_object_get(results->timings, name);
    free(name);
    return timing ? figure_member(timing, "ns") : NAN;
}

typedef struct accuracy_charts {
    chart *by_gap, *by_distance, *by_time;
} accuracy_charts;

static void add_bins(chart *c, const char *label, const json_t *bins, const json_t *verification) {
    size_t i = 0;
    json_t *bin = NULL;
    json_array_foreach(bins, i, bin) {
        add_point(c, label, figure_value(json_array_get(bin, 0)),
                  shown_share(figure_value(json_array_get(bin, 1)), verification));
    }
}

static void add_run(page *p, const char *shape, const json_t *verification, const accuracy_charts *charts) {
    const json_t *run = json_object_get(verification, "run");
    standing s = standing_of(verification, shape);
    char *label = kernel_label(verification);
    const char *words = "";
    add_series(charts->by_gap, label);
    add_series(charts->by_distance, label);
    add_series(charts->by_time, label);
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(verification, "cells"), i, cell) {
        if (strcmp(shape_in(verification, cell), shape) == 0) {
            words = text_member(json_object_get(run, "shapes"), text_member(cell, "shape"));
            add_bins(charts->by_gap, label, json_object_get(cell, "by_gap"), verification);
            add_bins(charts->by_distance, label, json_object_get(cell, "by_distance"), verification);
        }
    }
    if (s.rays > 0) {
        fputs("<tr>", p->html);
        add_text_cell(p, label);
        fputs(!s.passed      ? "<td class=\"fail\">FAIL</td>"
              : s.faults > 0 ? "<td class=\"pass\">excused</td>"
                             : "<td class=\"pass\">pass</td>",
              p->html);
        add_number_cell(p, s.worst, s.faults > 0);
        add_number_cell(p, s.worst_aimed, false);
        add_number_cell(p, 1e6 * s.faults / s.rays, false);
        for (const char *const *call = (const char *[]){"single", "batch", NULL}; *call; call++) {
            double ns = time_of(p->results, shape, run, *call);
            add_number_cell(p, ns, false);
            if (ns > 0) {
                add_point(charts->by_time, label, ns, shown_share(s.worst, verification));
            }
        }
        add_text_cell(p, strstr(words, "double") ? "double" : "binary32");
        add_text_cell(p, words);
        fputs("</tr>\n", p->html);
    }
    free(label);
}

// A folded list of a run's exceptions or failures.
static void add_remarks(page *p, const json_t *verification, const char *shape, const char *key) {
    bool opened = false;
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(verification, key), i, item) {
        if (strcmp(shape_in(verification, item), shape) != 0) {
            continue;
        }
        if (!opened) {
            char *label = kernel_label(verification);
            put_text(p, "<details><summary>", label, ": ");
            put_text(p, "", key, "</summary><ol>\n");
            free(label);
            opened = true;
        }
        char *text =
            json_object_get(item, "words")
                ? failure_text(item)
                : formatted("%s: up to %.0f faults and an error of %.3g", text_member(item, "family"),
                            figure_member(item, "faults"), figure_member(item, "worst_error"));
        put_text(p, "<li>", text, "</li>\n");
        free(text);
    }
    fputs(opened ? "</ol></details>\n" : "", p->html);
}

void add_accuracy(page *p, const char *shape) {
    bool verified = false;
    const char *key = NULL;
    json_t *verification = NULL;
    json_object_foreach(p->results->verifications, key, verification) {
        verified |= standing_of(verification, shape).rays > 0;
    }
    if (!verified) {
        return;
    }
    accuracy_charts charts = {json_object(), json_object(), json_object()};
    fputs(
        "<h2>Accuracy</h2>\n<p>Errors are in units of u&thinsp;L, against a limit of 16. Times are for 65,536 aimed rays.</p>\n",
        p->html);
    begin_table(
        p,
        "<kernel, method|verdict|worst error|on aimed rays|faults a million|single, ns|batch, ns|<computes in|<conventions");
    json_object_foreach(p->results->verifications, key, verification) {
        add_run(p, shape, verification, &charts);
    }
    end_table(p);
    json_object_foreach(p->results->verifications, key, verification) {
        add_remarks(p, verification, shape, "exceptions");
        add_remarks(p, verification, shape, "failures");
    }
    fputs(
        "<p>Above the dashed line is a fault. Values beyond a plot's range are drawn at its edge.</p>\n<div class=\"plots\">\n",
        p->html);
    add_figure(p, charts.by_gap, "error-gap", "Error against grazing gap");
    add_figure(p, charts.by_distance, "error-distance", "Error against distance");
    add_figure(p, charts.by_time, "error-time", "Error against time, from batch to single call");
    fputs("</div>\n", p->html);
}
