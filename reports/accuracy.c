// The report's sections on accuracy.
#include "formats/files.h"
#include "page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double shown_share(double error, const json_t *verification) {
    return fmin(fmax(error / figure_member(verification, "limit"), 1e-3), 1e6);
}

json_t *shapes_verified(const collection *results) {
    json_t *shapes = json_object();
    size_t i = 0;
    json_t *run = NULL;
    json_array_foreach(results->verifications, i, run) {
        size_t j = 0;
        json_t *cell = NULL;
        json_array_foreach(json_object_get(run, "cells"), j, cell) {
            json_object_set_new(shapes, text_member(cell, "shape"), json_true());
        }
    }
    return shapes;
}

static void add_shape_verdict(page *p, const json_t *run, const char *shape) {
    double worst = -1;
    bool passed = true;
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(run, "cells"), i, cell) {
        if (strcmp(text_member(cell, "shape"), shape) == 0) {
            worst = fmax(worst, figure_member(json_object_get(cell, "worst"), "error"));
            passed &= json_is_true(json_object_get(cell, "passed")) && figure_member(cell, "faults") == 0;
        }
    }
    fprintf(p->html,
            worst < 0 ? "<td></td>"
            : passed  ? "<td>%.3g</td>"
                      : "<td class=\"fail\">%.3g</td>",
            worst);
}

static double sum_over_cells(const json_t *run, const char *key) {
    double sum = 0;
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(run, "cells"), i, cell) {
        sum += figure_member(cell, key);
    }
    return sum;
}

static void add_run_verdict(page *p, const json_t *run, json_t *shapes) {
    char *label = verification_label(run);
    fputs("<tr>", p->html);
    add_text_cell(p, label);
    free(label);
    bool passed = json_is_true(json_object_get(run, "passed"));
    fprintf(p->html, "%s<td>%.0f</td><td>%.0f</td>",
            passed && sum_over_cells(run, "faults") > 0 ? "<td class=\"pass\">excused</td>"
            : passed                                    ? "<td class=\"pass\">pass</td>"
                                                        : "<td class=\"fail\">FAIL</td>",
            sum_over_cells(run, "rays"), sum_over_cells(run, "faults"));
    const char *shape = NULL;
    json_t *unused = NULL;
    json_object_foreach(shapes, shape, unused) {
        add_shape_verdict(p, run, shape);
    }
    const json_t *range = json_object_get(json_object_get(run, "run"), "range");
    fprintf(p->html, "<td class=\"text\">%g:%g, %g, %g</td></tr>\n", figure_member(range, "min_size"),
            figure_member(range, "max_size"), figure_member(range, "max_distance"),
            figure_member(range, "max_offset"));
}

// A folded list of a run's exceptions or failures.
static void add_remarks(page *p, const json_t *run, const char *key, const char *title) {
    const json_t *list = json_object_get(run, key);
    if (json_array_size(list) == 0) {
        return;
    }
    char *label = verification_label(run);
    fputs("<details><summary>", p->html);
    write_escaped(p->html, label);
    free(label);
    fprintf(p->html, ": %zu %s</summary><ol>\n", json_array_size(list), title);
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(list, i, item) {
        char *text = json_object_get(item, "words")
                         ? formatted("%s: %s (%.0f rays)", text_member(item, "shape"),
                                     text_member(item, "words"), figure_member(item, "rays"))
                         : formatted("%s, %s: up to %.0f faults and an error of %.3g",
                                     text_member(item, "shape"), text_member(item, "family"),
                                     figure_member(item, "faults"), figure_member(item, "worst_error"));
        fputs("<li>", p->html);
        write_escaped(p->html, text);
        fputs("</li>\n", p->html);
        free(text);
    }
    fputs("</ol></details>\n", p->html);
}

void add_verdicts(page *p) {
    fputs(
        "<h2>Verdict</h2>\n<p>Each shape's column holds its worst error: how far the ray or the surface would have to "
        "move to make the answer true, in units of u&thinsp;L. The limit is 16. A march's error is what remains beyond "
        "its tolerance.</p>\n<div class=\"wide\"><table>\n<tr><th class=\"text\">run</th><th>verdict</th><th>rays</th><th>faults</th>",
        p->html);
    json_t *shapes = shapes_verified(p->results);
    const char *shape = NULL;
    json_t *run = NULL;
    json_object_foreach(shapes, shape, run) {
        fputs("<th>", p->html);
        write_escaped(p->html, shape);
        fputs("</th>", p->html);
    }
    fputs("<th class=\"text\">sizes, distance, offset</th></tr>\n", p->html);
    size_t i = 0;
    json_array_foreach(p->results->verifications, i, run) {
        add_run_verdict(p, run, shapes);
    }
    fputs("</table></div>\n", p->html);
    json_decref(shapes);
    json_array_foreach(p->results->verifications, i, run) {
        add_remarks(p, run, "exceptions", "recorded exceptions");
        add_remarks(p, run, "failures", "distinct failures, the most ordinary first");
    }
}

static void add_cell_errors(chart *c, const char *label, const json_t *bins, const json_t *run) {
    size_t i = 0;
    json_t *bin = NULL;
    json_array_foreach(bins, i, bin) {
        add_point(c, label, figure_value(json_array_get(bin, 0)),
                  shown_share(figure_value(json_array_get(bin, 1)), run));
    }
}

static chart *error_chart(const collection *results, const char *shape, const char *bins) {
    chart *c = json_object();
    size_t i = 0;
    json_t *run = NULL;
    json_array_foreach(results->verifications, i, run) {
        char *label = verification_label(run);
        add_series(c, label);
        size_t j = 0;
        json_t *cell = NULL;
        json_array_foreach(json_object_get(run, "cells"), j, cell) {
            if (strcmp(text_member(cell, "shape"), shape) == 0) {
                add_cell_errors(c, label, json_object_get(cell, bins), run);
            }
        }
        free(label);
    }
    return c;
}

void add_accuracy_plots(page *p) {
    fputs(
        "<h2>Accuracy</h2>\n<p>The worst error over the bound, for each power of two of the grazing gap and of the "
        "origin's distance. Above the dashed line is a fault. Values beyond a plot's range are drawn at its edge.</p>\n"
        "<div class=\"plots\">\n",
        p->html);
    json_t *shapes = shapes_verified(p->results);
    const char *shape = NULL;
    json_t *unused = NULL;
    json_object_foreach(shapes, shape, unused) {
        char *by_gap = formatted("%s: error against gap", shape);
        char *by_distance = formatted("%s: error against distance", shape);
        add_figure(p, error_chart(p->results, shape, "by_gap"), "error-gap", by_gap);
        add_figure(p, error_chart(p->results, shape, "by_distance"), "error-distance", by_distance);
        free(by_gap);
        free(by_distance);
    }
    json_decref(shapes);
    fputs("</div>\n", p->html);
}
