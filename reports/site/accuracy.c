// A shape's accuracy, and that against its speed, for every kernel that was verified on it.
#include "base/text.h"
#include "sections.h"

#include <math.h>
#include <string.h>

typedef struct accuracy_charts {
    chart *by_gap, *by_distance, *by_time;
} accuracy_charts;

// Error over bound, brought to the edge of the plots' range if it is beyond it.
static double shown_share(double error, const verify_run *run) {
    return fmin(fmax(error / run->file.limit, 1e-3), 1e6);
}

static void add_bins(chart *c, const verify_run *run, const error_bin_list *bins) {
    for (size_t i = 0; i < bins->count; i++) {
        add_point(c, run->label, bins->items[i].lower_end, shown_share(bins->items[i].worst_error, run));
    }
}

static const char *verdict_cell(const cell_totals *totals) {
    if (!totals->passed) {
        return "<td class=\"fail\">FAIL</td>";
    }
    return totals->faults > 0 ? "<td class=\"pass\">excused</td>" : "<td class=\"pass\">pass</td>";
}

static void add_row(page *p, const char *shape, const verify_run *run, const char *convention_words,
                    chart *by_time) {
    static const char *const CALLS[] = {"single", "batch"};
    cell_totals totals = totals_of(run, shape);
    if (!(totals.rays > 0)) {
        return;
    }
    fputs("<tr>", p->html);
    add_text_cell(p, run->label);
    fputs(verdict_cell(&totals), p->html);
    add_number_cell(p, totals.worst, totals.faults > 0);
    add_number_cell(p, totals.worst_aimed, false);
    add_number_cell(p, 1e6 * totals.faults / totals.rays, false);
    const run_settings *settings = &run->file.run;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        double ns = time_of_case(&p->collected->cases, shape, settings->method, "aimed", settings->kernel,
                                 CALLS[i], "65536");
        add_number_cell(p, ns, false);
        if (ns > 0) {
            add_point(by_time, run->label, ns, shown_share(totals.worst, run));
        }
    }
    add_text_cell(p, strstr(convention_words, "double") ? "double" : "binary32");
    add_text_cell(p, convention_words);
    fputs("</tr>\n", p->html);
}

static void add_run(page *p, const char *shape, const verify_run *run, const accuracy_charts *charts) {
    add_series(charts->by_gap, run->label);
    add_series(charts->by_distance, run->label);
    add_series(charts->by_time, run->label);
    const char *convention_words = nullptr;
    for (size_t i = 0; i < run->file.cells.count; i++) {
        const stored_cell *c = &run->file.cells.items[i];
        if (is_shown_as(run, c->shape, shape)) {
            convention_words = conventions_in_run(&run->file.run, c->shape);
            add_bins(charts->by_gap, run, &c->by_gap);
            add_bins(charts->by_distance, run, &c->by_distance);
        }
    }
    add_row(p, shape, run, or_empty(convention_words), charts->by_time);
}

// A folded list, which appears with its first item.
typedef struct folded_list {
    const char *label, *heading;
    bool is_open;
} folded_list;

static void begin_item(page *p, folded_list *list) {
    if (!list->is_open) {
        put_text(p, "<details><summary>", list->label, ": ");
        put_text(p, "", list->heading, "</summary><ol>\n");
        list->is_open = true;
    }
    fputs("<li>", p->html);
}

static void end_list(page *p, const folded_list *list) {
    fputs(list->is_open ? "</ol></details>\n" : "", p->html);
}

static void add_exceptions(page *p, const verify_run *run, const char *shape) {
    folded_list list = {run->label, "exceptions"};
    for (size_t i = 0; i < run->file.exceptions.count; i++) {
        const stored_exception *recorded = &run->file.exceptions.items[i];
        if (is_shown_as(run, recorded->shape, shape)) {
            begin_item(p, &list);
            write_escaped(p->html, recorded->family);
            fprintf(p->html, ": up to %.0f faults and an error of %.3g</li>\n", recorded->faults,
                    recorded->worst_error);
        }
    }
    end_list(p, &list);
}

static void add_failures(page *p, const verify_run *run, const char *shape) {
    folded_list list = {run->label, "failures"};
    for (size_t i = 0; i < run->file.failures.count; i++) {
        const stored_failure *failure = &run->file.failures.items[i];
        if (is_shown_as(run, failure->shape, shape)) {
            begin_item(p, &list);
            put_failure(p, failure);
            fputs("</li>\n", p->html);
        }
    }
    end_list(p, &list);
}

void add_accuracy(page *p, const char *shape) {
    const verify_runs *runs = &p->collected->runs;
    bool verified = false;
    for (size_t i = 0; i < runs->count; i++) {
        verified |= totals_of(&runs->items[i], shape).rays > 0;
    }
    if (!verified) {
        return;
    }
    accuracy_charts charts = {new_chart(), new_chart(), new_chart()};
    fputs(
        "<h2>Accuracy</h2>\n<p>Errors are in units of u&thinsp;L, against a limit of 16. Times are for 65,536 aimed rays.</p>\n",
        p->html);
    begin_table(
        p,
        "<kernel, method|verdict|worst error|on aimed rays|faults a million|single, ns|batch, ns|<computes in|<conventions");
    for (size_t i = 0; i < runs->count; i++) {
        add_run(p, shape, &runs->items[i], &charts);
    }
    end_table(p);
    for (size_t i = 0; i < runs->count; i++) {
        add_exceptions(p, &runs->items[i], shape);
        add_failures(p, &runs->items[i], shape);
    }
    fputs(
        "<p>Above the dashed line is a fault. Values beyond a plot's range are drawn at its edge.</p>\n<div class=\"plots\">\n",
        p->html);
    add_figure(p, charts.by_gap, "error-gap", "Error against grazing gap");
    add_figure(p, charts.by_distance, "error-distance", "Error against distance");
    add_figure(p, charts.by_time, "error-time", "Error against time, from batch to single call");
    fputs("</div>\n", p->html);
}
