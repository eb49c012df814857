// The report's sections on speed.
#include "formats/files.h"
#include "page.h"

#include <stdlib.h>
#include <string.h>

static bool has_part(const json_t *timing, const char *part, const char *value) {
    return strcmp(text_member(timing, part), value) == 0;
}

static bool is_sweep(const json_t *timing) {
    return json_object_get(timing, "gap") != NULL;
}

// The family and ray count that most cases share, as "family/rays". The caller frees it.
static char *commonest_workload(const collection *results) {
    json_t *counts = json_object();
    char *commonest = formatted("%s", "");
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(results->timings, name, timing) {
        char *workload = formatted("%s/%s", text_member(timing, "family"), text_member(timing, "rays"));
        double count = figure_member(counts, workload) + (is_sweep(timing)                       ? 0
                                                          : strcmp(workload, "aimed/65536") == 0 ? 1000
                                                                                                 : 1);
        json_object_set_new(counts, workload, json_real(count));
        bool leads = count > figure_member(counts, commonest);
        free(leads ? commonest : workload);
        commonest = leads ? workload : commonest;
    }
    json_decref(counts);
    return commonest;
}

static chart *time_chart(const collection *results, const char *wanted) {
    chart *c = json_object();
    const char *name = NULL;
    json_t *timing = NULL;
    // With many kernels the bars would be unreadable. The others have plots of their own beside their errors.
    json_t *kernels = json_object();
    json_object_foreach(results->timings, name, timing) {
        json_object_set_new(kernels, text_member(timing, "kernel"), json_true());
    }
    bool crowded = json_object_size(kernels) > 4 && json_object_get(kernels, "builtin");
    json_decref(kernels);
    json_object_foreach(results->timings, name, timing) {
        char *workload = formatted("%s/%s", text_member(timing, "family"), text_member(timing, "rays"));
        char *series = formatted("%s, %s %s", text_member(timing, "method"), text_member(timing, "kernel"),
                                 text_member(timing, "call"));
        if (strcmp(workload, wanted) == 0 &&
            (has_part(timing, "kernel", "builtin") || has_part(timing, "kernel", "textbook") || !crowded)) {
            add_bar(c, series, text_member(timing, "shape"), figure_member(timing, "ns"));
        }
        free(workload);
        free(series);
    }
    return c;
}

static void add_timing_row(page *p, const char *name, const json_t *timing) {
    char *baseline_name =
        formatted("%s/%s/%s/textbook/single/%s", text_member(timing, "shape"), text_member(timing, "method"),
                  text_member(timing, "family"), text_member(timing, "rays"));
    const json_t *baseline = json_object_get(p->results->timings, baseline_name);
    free(baseline_name);
    double ns = figure_member(timing, "ns");
    fputs("<tr>", p->html);
    add_text_cell(p, name);
    fprintf(p->html, "<td>%.3g</td>", ns);
    fprintf(p->html, baseline ? "<td>%.2f&times;</td>" : "<td></td>", figure_member(baseline, "ns") / ns);
    fprintf(p->html,
            json_object_get(timing, "steps") ? "<td>%.1f</td><td>%.2f%%</td></tr>\n"
                                             : "<td></td><td></td></tr>\n",
            figure_member(timing, "steps"), 100 * figure_member(timing, "unresolved"));
}

void add_speed(page *p) {
    fputs("<h2>Speed</h2>\n<p>Median wall time for a ray's t, measured on:</p>\n<ul>", p->html);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(p->results->machines, name, value) {
        fputs("<li>", p->html);
        write_escaped(p->html, name);
        fputs("</li>", p->html);
    }
    fputs("</ul>\n", p->html);
    char *workload = commonest_workload(p->results);
    char *caption = formatted("Exact against marched time for each shape (family/rays: %s)", workload);
    add_figure(p, time_chart(p->results, workload), "time-shape", caption);
    free(workload);
    free(caption);
    fputs(
        "<details><summary>Every case</summary><div class=\"wide\"><table>\n<tr><th class=\"text\">case</th><th>ns a ray</th>"
        "<th>speed over textbook</th><th>steps</th><th>unresolved</th></tr>\n",
        p->html);
    json_object_foreach(p->results->timings, name, value) {
        add_timing_row(p, name, value);
    }
    fputs("</table></div></details>\n", p->html);
}

// One series for each shape and method. A kernel's single and batch calls take the same steps.
static chart *sweep_chart(const collection *results, const char *counter) {
    chart *c = json_object();
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(results->timings, name, timing) {
        if (!is_sweep(timing) || !json_object_get(timing, counter)) {
            continue;
        }
        bool usual = has_part(timing, "kernel", "builtin") && has_part(timing, "call", "batch");
        char *series =
            formatted("%s%s%s%s%s%s%s", text_member(timing, "shape"),
                      has_part(timing, "method", "march-plain") ? "" : ", ",
                      has_part(timing, "method", "march-plain") ? "" : text_member(timing, "method"),
                      usual ? "" : ", ", usual ? "" : text_member(timing, "kernel"), usual ? "" : " ",
                      usual ? "" : text_member(timing, "call"));
        add_point(c, series, figure_member(timing, "gap"), figure_member(timing, counter));
        free(series);
    }
    return c;
}

static chart *steps_chart(const collection *results) {
    chart *c = sweep_chart(results, "steps");
    const char *name = NULL;
    json_t *timing = NULL;
    json_object_foreach(results->timings, name, timing) {
        if (json_object_get(timing, "step_law")) {
            char *series = formatted(LAW_PREFIX "%s", text_member(timing, "shape"));
            add_point(c, series, figure_member(timing, "gap"), figure_member(timing, "step_law"));
            free(series);
        }
    }
    return c;
}

void add_grazing_cost(page *p) {
    chart *times = sweep_chart(p->results, "ns");
    if (json_object_size(times) == 0) {
        json_decref(times);
        return;
    }
    fputs(
        "<h2>The cost of grazing</h2>\n<p>Rays that pass at a gap h, for a length of 2. The plain march takes about "
        "2&thinsp;&radic;(2r/h)&thinsp;atan(1/&radic;(2rh)) steps past a sphere and 2/h along a plane: the dashed laws. It leaves "
        "them where its budget runs out, and where the gap is within the tolerance and the ray hits.</p>\n<div class=\"plots\">\n",
        p->html);
    add_figure(p, steps_chart(p->results), "steps-gap", "Steps against gap");
    add_figure(p, sweep_chart(p->results, "unresolved"), "unresolved-gap", "Unresolved rays against gap");
    fputs("</div>\n", p->html);
    add_figure(p, times, "time-gap", "Time against gap");
}
