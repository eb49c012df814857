// The sections on speed: all shapes at a glance, and each one's cases and sweeps.
#include "base/text.h"
#include "page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_sweep(const json_t *timing) {
    return json_object_get(timing, "gap") || json_object_get(timing, "tolerance");
}

// "method, kernel call". The caller frees it.
static char *way_of(const json_t *timing) {
    return formatted("%s, %s %s", text_member(timing, "method"), text_member(timing, "kernel"),
                     text_member(timing, "call"));
}

// The family and ray count that most of the shape's cases share, or most of all with NULL. The caller frees
// it.
static char *commonest_workload(const collection *results, const char *shape) {
    json_t *counts = json_object();
    char *commonest = formatted("%s", "");
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(results->timings, name, timing) {
        if (is_sweep(timing) || !json_object_get(timing, "shape") ||
            (shape && !has_text(timing, "shape", shape))) {
            continue;
        }
        char *workload = formatted("%s %s", text_member(timing, "rays"), text_member(timing, "family"));
        double count = figure_member(counts, workload) + (strcmp(workload, "65536 aimed") == 0 ? 1000 : 1);
        json_object_set_new(counts, workload, json_real(count));
        bool leads = count > figure_member(counts, commonest);
        free(leads ? commonest : workload);
        commonest = leads ? workload : commonest;
    }
    json_decref(counts);
    return commonest;
}

// For one shape a bar for each way of asking; for all, the library's batches beside the textbook.
static void add_time_figure(page *p, const char *shape) {
    char *wanted = commonest_workload(p->results, shape);
    chart *c = json_object();
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(p->results->timings, name, timing) {
        char *workload = formatted("%s %s", text_member(timing, "rays"), text_member(timing, "family"));
        char *way = way_of(timing);
        bool headline = has_text(timing, "kernel", "textbook") ||
                        (has_text(timing, "kernel", "builtin") && has_text(timing, "call", "batch"));
        if (strcmp(workload, wanted) == 0 && (shape ? has_text(timing, "shape", shape) : headline)) {
            add_bar(c, shape ? "ns a ray" : way, shape ? way : text_member(timing, "shape"),
                    figure_member(timing, "ns"));
        }
        free(workload);
        free(way);
    }
    char *caption = formatted(shape ? "Time on %s rays" : "Exact against marched time, on %s rays", wanted);
    add_figure(p, c, shape ? "time-way" : "time-shape", caption);
    free(caption);
    free(wanted);
}

// With "", the cases that are about no shape.
static void add_cases(page *p, const char *shape) {
    begin_table(
        p, "<case|ns|speed over textbook|steps|unresolved, %|nodes|on the device, ns|of its bandwidth, %");
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(p->results->timings, name, timing) {
        if (!has_text(timing, "shape", shape)) {
            continue;
        }
        char *baseline =
            formatted("%s/%s/%s/textbook/single/%s", shape,
                      has_text(timing, "method", "march") ? "march-plain" : text_member(timing, "method"),
                      text_member(timing, "family"), text_member(timing, "rays"));
        fputs("<tr>", p->html);
        add_text_cell(p, name);
        add_number_cell(p, figure_member(timing, "ns"), false);
        add_number_cell(p,
                        figure_or_nan(json_object_get(p->results->timings, baseline), "ns") /
                            figure_member(timing, "ns"),
                        false);
        add_number_cell(p, figure_or_nan(timing, "steps"), false);
        add_number_cell(p, 100 * figure_or_nan(timing, "unresolved"), false);
        add_number_cell(p, figure_or_nan(timing, "nodes"), false);
        add_number_cell(p, figure_or_nan(timing, "device_ns"), false);
        add_number_cell(p, 100 * figure_or_nan(timing, "bandwidth_share"), false);
        fputs("</tr>\n", p->html);
        free(baseline);
    }
    end_table(p);
}

static bool has_cases(const collection *results, const char *shape) {
    bool found = false;
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(results->timings, name, timing) {
        found |= has_text(timing, "shape", shape);
    }
    return found;
}

void add_speed_overview(page *p) {
    if (json_object_size(p->results->timings) == 0) {
        return;
    }
    fputs(
        "<h2>Speed</h2>\n<p>Median wall time for a ray's t. Each shape's page has its other cases. Measured on:</p>\n<ul>",
        p->html);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(p->results->machines, name, unused) {
        put_text(p, "<li>", name, "</li>");
    }
    fputs("</ul>\n", p->html);
    add_time_figure(p, NULL);
    if (has_cases(p->results, "")) {
        add_cases(p, "");
    }
}

void add_speed(page *p, const char *shape) {
    if (has_cases(p->results, shape)) {
        fputs("<h2>Speed</h2>\n<div class=\"plots\">\n", p->html);
        add_time_figure(p, shape);
        fputs("</div>\n<details><summary>Every case</summary>", p->html);
        add_cases(p, shape);
        fputs("</details>\n", p->html);
    }
}

// One series for each way of asking, and last the law of the plain march's steps.
static chart *sweep_chart(const collection *results, const char *shape, const char *x, const char *y) {
    chart *c = json_object();
    for (int law = 0; law <= (strcmp(y, "steps") == 0); law++) {
        const char *name = NULL;
        json_t *timing = NULL;
        json_object_foreach(results->timings, name, timing) {
            if (!has_text(timing, "shape", shape) || !json_object_get(timing, x) ||
                !json_object_get(timing, law ? "step_law" : y)) {
                continue;
            }
            char *way = way_of(timing);
            // Each method keeps its colour from plot to plot.
            add_series(c, "march, builtin batch");
            add_series(c, "march-plain, builtin batch");
            double figure = figure_member(timing, law ? "step_law" : y);
            add_point(c, law ? LAW_PREFIX "law of the plain march" : way, figure_member(timing, x),
                      strcmp(y, "steps") == 0   ? fmax(figure, 1)
                      : strcmp(y, "error") == 0 ? fmax(figure, 1e-9)
                                                : figure);
            free(way);
        }
    }
    return c;
}

void add_sweeps(page *p, const char *shape) {
    chart *times = sweep_chart(p->results, shape, "gap", "ns");
    if (!is_empty_chart(times)) {
        fputs(
            "<h2>The cost of grazing</h2>\n<p>Rays that pass at a gap h, for a length of 2. The plain march takes about 2&thinsp;&radic;(2r/h)&thinsp;atan(1/&radic;(2rh)) steps past a "
            "sphere and 2/h along a plane, until its budget runs out, or the gap is within the tolerance and the ray hits.</p>\n",
            p->html);
    }
    fputs("<div class=\"plots\">\n", p->html);
    add_figure(p, sweep_chart(p->results, shape, "gap", "steps"), "steps-gap", "Steps against gap");
    add_figure(p, times, "time-gap", "Time against gap");
    add_figure(p, sweep_chart(p->results, shape, "gap", "unresolved"), "unresolved-gap",
               "Unresolved rays against gap");
    add_figure(p, sweep_chart(p->results, shape, "tolerance", "ns"), "time-tolerance",
               "Time against tolerance, on aimed rays");
    add_figure(p, sweep_chart(p->results, shape, "tolerance", "error"), "error-tolerance",
               "Error against tolerance, on aimed rays");
    fputs("</div>\n", p->html);
}
