// The report's section on accuracy against speed, for every kernel that was both verified and timed.
#include "page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct standing {
    double worst, worst_aimed, rays, faults;
    double single, batch; // ns a ray, or 0.
} standing;

static double time_of(const collection *results, const char *shape, const char *kernel, const char *call) {
    char *name = formatted("%s/exact/aimed/%s/%s/65536", shape, kernel, call);
    double ns = figure_member(json_object_get(results->timings, name), "ns");
    free(name);
    return ns;
}

static standing standing_of(const collection *results, const json_t *verification, const char *shape) {
    const char *kernel = text_member(json_object_get(verification, "run"), "kernel");
    standing s = {.single = time_of(results, shape, kernel, "single"),
                  .batch = time_of(results, shape, kernel, "batch")};
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(verification, "cells"), i, cell) {
        if (strcmp(text_member(cell, "shape"), shape) == 0) {
            double error = figure_member(json_object_get(cell, "worst"), "error");
            s.worst = fmax(s.worst, error);
            s.worst_aimed = strcmp(text_member(cell, "family"), "aimed") == 0 ? error : s.worst_aimed;
            s.rays += figure_member(cell, "rays");
            s.faults += figure_member(cell, "faults");
        }
    }
    return s;
}

static bool is_comparable(const json_t *run) {
    return strcmp(text_member(run, "method"), "exact") == 0 &&
           strcmp(text_member(run, "bound"), "surface") == 0;
}

static void add_row(page *p, const json_t *run, const char *shape, const standing *s) {
    const char *words = text_member(json_object_get(run, "shapes"), shape);
    fputs("<tr>", p->html);
    add_text_cell(p, shape);
    add_text_cell(p, text_member(run, "kernel"));
    add_text_cell(p, strstr(words, "double") ? "double" : "binary32");
    fprintf(p->html, "<td%s>%.3g</td><td>%.3g</td><td>%.3g%%</td>", s->faults > 0 ? " class=\"fail\"" : "",
            s->worst, s->worst_aimed, 100 * s->faults / s->rays);
    fprintf(p->html, s->single > 0 ? "<td>%.3g</td>" : "<td></td>", s->single);
    fprintf(p->html, s->batch > 0 ? "<td>%.3g</td>" : "<td></td>", s->batch);
    add_text_cell(p, words);
    fputs("</tr>\n", p->html);
}

// Adds the shape's points to the chart, and its rows to the table if asked. Returns how many kernels have it.
static int compare_on(page *p, const char *shape, chart *c, bool with_rows) {
    int count = 0;
    size_t i = 0;
    json_t *verification = NULL;
    json_array_foreach(p->results->verifications, i, verification) {
        const json_t *run = json_object_get(verification, "run");
        standing s = standing_of(p->results, verification, shape);
        if (!is_comparable(run)) {
            continue;
        }
        add_series(c, text_member(run, "kernel"));
        const double times[] = {s.single, s.batch};
        for (int call = 0; call < 2 && s.rays > 0; call++) {
            if (times[call] > 0) {
                add_point(c, text_member(run, "kernel"), times[call], shown_share(s.worst, verification));
            }
        }
        bool present = s.rays > 0 && s.single + s.batch > 0;
        count += present;
        if (present && with_rows) {
            add_row(p, run, shape, &s);
        }
    }
    return count;
}

void add_peers(page *p) {
    json_t *shapes = shapes_verified(p->results);
    json_t *charts = json_object();
    const char *shape = NULL;
    json_t *c = NULL;
    json_object_foreach(shapes, shape, c) {
        chart *points = json_object();
        if (compare_on(p, shape, points, false) > 1) {
            json_object_set(charts, shape, points);
        }
        json_decref(points);
    }
    if (json_object_size(charts) > 0) {
        fputs(
            "<h2>Accuracy against speed</h2>\n<p>Each kernel's worst error on all families, and its time on 65,536 aimed rays. "
            "An error of inf is a leak or a NaN. In the plots, lower and further left is better, and a line joins a kernel's "
            "batch and single calls.</p>\n<div class=\"wide\"><table>\n<tr><th class=\"text\">shape</th><th class=\"text\">kernel</th>"
            "<th class=\"text\">computes in</th><th>worst error</th><th>on aimed rays</th><th>faults</th><th>single, ns</th>"
            "<th>batch, ns</th><th class=\"text\">conventions</th></tr>\n",
            p->html);
        json_object_foreach(charts, shape, c) {
            compare_on(p, shape, c, true);
        }
        fputs("</table></div>\n<div class=\"plots\">\n", p->html);
        json_object_foreach(charts, shape, c) {
            char *caption = formatted("%s: error against time", shape);
            add_figure(p, json_incref(c), "error-time", caption);
            free(caption);
        }
        fputs("</div>\n", p->html);
    }
    json_decref(charts);
    json_decref(shapes);
}
