// The sections on speed: all shapes at a glance, and each one's cases and sweeps.
#include "base/text.h"
#include "sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_on(const timed_case *c, const char *shape) {
    return strcmp(c->shape, shape) == 0;
}

static bool is_sweep(const timed_case *c) {
    return !isnan(c->timing.signals.gap) || !isnan(c->timing.signals.tolerance);
}

// "method, kernel call". The caller frees it.
static char *label_of(const timed_case *c) {
    return formatted("%s, %s %s", c->method, c->kernel, c->call);
}

// "rays family". The caller frees it.
static char *workload_of(const timed_case *c) {
    return formatted("%s %s", c->rays, c->family);
}

// The one that most of the shape's cases share, or most of all with null; bench's default counts a thousand
// times. The caller frees it.
static char *commonest_workload(const timed_cases *cases, const char *shape) {
    name_set workloads = {0};
    size_t *votes = zeroed(cases->count, sizeof *votes);
    size_t leader = 0;
    for (size_t i = 0; i < cases->count; i++) {
        const timed_case *c = &cases->items[i];
        if (is_sweep(c) || !c->is_ours || (shape && !is_on(c, shape))) {
            continue;
        }
        char *workload = workload_of(c);
        size_t place = add_name(&workloads, workload);
        votes[place] += strcmp(workload, "65536 aimed") == 0 ? 1000 : 1;
        leader = votes[place] > votes[leader] ? place : leader;
        free(workload);
    }
    char *commonest = formatted("%s", workloads.names.count > 0 ? workloads.names.items[leader] : "");
    free(votes);
    free_name_set(&workloads);
    return commonest;
}

static bool is_headline(const timed_case *c) {
    return strcmp(c->kernel, "textbook") == 0 ||
           (strcmp(c->kernel, "builtin") == 0 && strcmp(c->call, "batch") == 0);
}

// For one shape a bar for each method, kernel and call; for all, the library's batches beside the textbook.
static void add_time_figure(page *p, const char *shape) {
    const timed_cases *cases = &p->collected->cases;
    char *wanted = commonest_workload(cases, shape);
    chart *bars = new_chart();
    for (size_t i = 0; i < cases->count; i++) {
        const timed_case *c = &cases->items[i];
        char *workload = workload_of(c);
        char *label = label_of(c);
        bool is_wanted = strcmp(workload, wanted) == 0;
        if (is_wanted && shape && is_on(c, shape)) {
            add_bar(bars, "ns a ray", label, c->timing.ns);
        } else if (is_wanted && !shape && is_headline(c)) {
            add_bar(bars, label, c->shape, c->timing.ns);
        }
        free(workload);
        free(label);
    }
    char *caption = formatted(shape ? "Time on %s rays" : "Exact against marched time, on %s rays", wanted);
    add_figure(p, bars, shape ? "time-way" : "time-shape", caption);
    free(caption);
    free(wanted);
}

static double textbook_time(const timed_cases *cases, const timed_case *c) {
    const char *method_name = strcmp(c->method, "march") == 0 ? "march-plain" : c->method;
    return time_of_case(cases, c->shape, method_name, c->family, "textbook", "single", c->rays);
}

// With "", the cases that are about no shape.
static void add_cases(page *p, const char *shape) {
    begin_table(
        p, "<case|ns|speed over textbook|steps|unresolved, %|nodes|on the device, ns|of its bandwidth, %");
    const timed_cases *cases = &p->collected->cases;
    for (size_t i = 0; i < cases->count; i++) {
        const timed_case *c = &cases->items[i];
        const timing *t = &c->timing;
        if (!is_on(c, shape)) {
            continue;
        }
        fputs("<tr>", p->html);
        add_text_cell(p, t->name);
        add_number_cell(p, t->ns, false);
        add_number_cell(p, textbook_time(cases, c) / t->ns, false);
        add_number_cell(p, t->signals.steps, false);
        add_number_cell(p, 100 * t->signals.unresolved, false);
        add_number_cell(p, t->signals.nodes, false);
        add_number_cell(p, t->device.ns, false);
        add_number_cell(p, 100 * t->device.bandwidth_share, false);
        fputs("</tr>\n", p->html);
    }
    end_table(p);
}

static bool has_cases(const timed_cases *cases, const char *shape) {
    bool found = false;
    for (size_t i = 0; i < cases->count; i++) {
        found |= is_on(&cases->items[i], shape);
    }
    return found;
}

static void add_platforms(page *p, const timed_cases *cases) {
    name_set platforms = {0};
    for (size_t i = 0; i < cases->count; i++) {
        add_name(&platforms, cases->items[i].platform);
    }
    fputs("<ul>", p->html);
    for (size_t i = 0; i < platforms.names.count; i++) {
        put_text(p, "<li>", platforms.names.items[i], "</li>");
    }
    fputs("</ul>\n", p->html);
    free_name_set(&platforms);
}

void add_speed_overview(page *p) {
    const timed_cases *cases = &p->collected->cases;
    if (cases->count == 0) {
        return;
    }
    fputs(
        "<h2>Speed</h2>\n<p>Median wall time for a ray's t. Each shape's page has its other cases. Measured on:</p>\n",
        p->html);
    add_platforms(p, cases);
    add_time_figure(p, nullptr);
    if (has_cases(cases, "")) {
        add_cases(p, "");
    }
}

void add_speed(page *p, const char *shape) {
    if (has_cases(&p->collected->cases, shape)) {
        fputs("<h2>Speed</h2>\n<div class=\"plots\">\n", p->html);
        add_time_figure(p, shape);
        fputs("</div>\n<details><summary>Every case</summary>", p->html);
        add_cases(p, shape);
        fputs("</details>\n", p->html);
    }
}

typedef struct sweep {
    size_t x, y;        // The offsets of two doubles in a timing.
    double least_y;     // For a logarithmic axis.
    const char *series; // null: one for each method, kernel and call.
} sweep;

#define SIGNAL_AT(name) offsetof(timing, signals.name)

static const sweep STEPS_BY_GAP = {SIGNAL_AT(gap), SIGNAL_AT(steps), 1};
static const sweep LAW_BY_GAP = {SIGNAL_AT(gap), SIGNAL_AT(step_law), 1, LAW_PREFIX "law of the plain march"};
static const sweep TIME_BY_GAP = {SIGNAL_AT(gap), offsetof(timing, ns), -INFINITY};
static const sweep UNRESOLVED_BY_GAP = {SIGNAL_AT(gap), SIGNAL_AT(unresolved), -INFINITY};
static const sweep TIME_BY_TOLERANCE = {SIGNAL_AT(tolerance), offsetof(timing, ns), -INFINITY};
static const sweep ERROR_BY_TOLERANCE = {SIGNAL_AT(tolerance), SIGNAL_AT(error), 1e-9};

static double number_at(const timing *t, size_t offset) {
    return *(const double *)((const char *)t + offset);
}

static void add_sweep(chart *lines, const timed_cases *cases, const char *shape, const sweep *plotted) {
    for (size_t i = 0; i < cases->count; i++) {
        const timed_case *c = &cases->items[i];
        double x = number_at(&c->timing, plotted->x);
        double y = number_at(&c->timing, plotted->y);
        if (!is_on(c, shape) || isnan(x) || isnan(y)) {
            continue;
        }
        // Each method keeps its colour from plot to plot.
        add_series(lines, "march, builtin batch");
        add_series(lines, "march-plain, builtin batch");
        char *label = label_of(c);
        add_point(lines, plotted->series ? plotted->series : label, x, fmax(y, plotted->least_y));
        free(label);
    }
}

static chart *sweep_chart(const timed_cases *cases, const char *shape, const sweep *plotted) {
    chart *lines = new_chart();
    add_sweep(lines, cases, shape, plotted);
    return lines;
}

void add_sweeps(page *p, const char *shape) {
    const timed_cases *cases = &p->collected->cases;
    chart *steps = sweep_chart(cases, shape, &STEPS_BY_GAP);
    add_sweep(steps, cases, shape, &LAW_BY_GAP);
    chart *times = sweep_chart(cases, shape, &TIME_BY_GAP);
    if (!is_empty_chart(times)) {
        fputs(
            "<h2>The cost of grazing</h2>\n<p>Rays that pass at a gap h, for a length of 2. The plain march takes about 2&thinsp;&radic;(2r/h)&thinsp;atan(1/&radic;(2rh)) steps past a "
            "sphere and 2/h along a plane, until its budget runs out, or the gap is within the tolerance and the ray hits.</p>\n",
            p->html);
    }
    fputs("<div class=\"plots\">\n", p->html);
    add_figure(p, steps, "steps-gap", "Steps against gap");
    add_figure(p, times, "time-gap", "Time against gap");
    add_figure(p, sweep_chart(cases, shape, &UNRESOLVED_BY_GAP), "unresolved-gap",
               "Unresolved rays against gap");
    add_figure(p, sweep_chart(cases, shape, &TIME_BY_TOLERANCE), "time-tolerance",
               "Time against tolerance, on aimed rays");
    add_figure(p, sweep_chart(cases, shape, &ERROR_BY_TOLERANCE), "error-tolerance",
               "Error against tolerance, on aimed rays");
    fputs("</div>\n", p->html);
}
