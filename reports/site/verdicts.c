// The front page's verdicts, on accuracy and on comparisons.
#include "sections.h"

#include <math.h>
#include <stdlib.h>

static void put_shape_link(page *p, const char *shape) {
    if (has_name(&p->collected->shapes, shape)) {
        char *stem = stem_for_shape(shape);
        fprintf(p->html, "<a href=\"%s.html\">", stem);
        free(stem);
    } else {
        fputs("<a>", p->html);
    }
    put_text(p, "", shape, "</a>");
}

static void add_first_failures(page *p) {
    run_failure first[12];
    size_t count = list_first_failures(&p->collected->runs, first, COUNT_OF(first));
    if (count == 0) {
        return;
    }
    fputs("<h2>Worst findings</h2>\n<ol>\n", p->html);
    for (size_t i = 0; i < count; i++) {
        put_text(p, "<li><b>", first[i].run->label, "</b> on the ");
        put_shape_link(p, shown_shape(first[i].run, first[i].failure->shape));
        fputs(": ", p->html);
        put_failure(p, first[i].failure);
        fputs("</li>\n", p->html);
    }
    fputs("</ol>\n", p->html);
}

static void add_verdict_cell(page *p, const verify_file *file) {
    if (!file->passed) {
        fputs("<td class=\"fail\">FAIL</td>", p->html);
    } else if (file->exceptions.count > 0) {
        fprintf(p->html, "<td class=\"pass\">pass, %zu recorded exceptions</td>", file->exceptions.count);
    } else {
        fputs("<td class=\"pass\">pass</td>", p->html);
    }
}

static void add_run_row(page *p, const verify_run *run) {
    const run_settings *settings = &run->file.run;
    cell_totals all = totals_of(run, nullptr);
    fputs("<tr>", p->html);
    add_text_cell(p, run->label);
    add_text_cell(p, settings->scene_name ? settings->scene_name : "catalogue");
    add_verdict_cell(p, &run->file);
    add_number_cell(p, all.rays, false);
    add_number_cell(p, all.faults, false);
    add_number_cell(p, all.worst, all.faults > 0);
    const working_range *range = &settings->range;
    fprintf(p->html, "<td class=\"text\">%g:%g, %g, %g%s</td></tr>\n", range->min_size, range->max_size,
            range->max_distance, range->max_offset, settings->is_sampled ? "; sampled, not certified" : "");
}

void add_verdicts(page *p) {
    const verify_runs *runs = &p->collected->runs;
    if (runs->count == 0) {
        return;
    }
    size_t passed = 0;
    for (size_t i = 0; i < runs->count; i++) {
        passed += runs->items[i].file.passed;
    }
    fprintf(
        p->html,
        "<h2>Accuracy: <span class=\"%s\">%zu of %zu runs pass</span></h2>\n<p>An answer's error is how far the ray or the surface would have to move to make it true, in "
        "units of u&thinsp;L. The limit is 16. A march's error is what remains beyond its tolerance, and inf is a leak or a NaN.</p>\n",
        passed < runs->count ? "fail" : "pass", passed, runs->count);
    begin_table(p, "<kernel, method|<on|verdict|rays|faults|worst error|<sizes, distance, offset");
    for (size_t i = 0; i < runs->count; i++) {
        add_run_row(p, &runs->items[i]);
    }
    end_table(p);
    add_first_failures(p);
}

static void add_ratio_cell(page *p, double ratio) {
    fputs("<td>", p->html);
    if (isfinite(ratio)) {
        fprintf(p->html, "%.3f", ratio);
    }
    fputs("</td>", p->html);
}

static void add_compared_cases(page *p, const comparison *compared, bool unchanged) {
    begin_table(p, "<case|<verdict|time, head / base|from|to|<changes beside time");
    for (size_t i = 0; i < compared->cases.count; i++) {
        const compared_case *c = &compared->cases.items[i];
        if (is_unchanged(c) != unchanged) {
            continue;
        }
        fputs("<tr>", p->html);
        add_text_cell(p, c->name);
        put_text(p, c->fails ? "<td class=\"text fail\">" : "<td class=\"text\">", c->verdict, "</td>");
        add_ratio_cell(p, c->ratio);
        add_ratio_cell(p, c->low);
        add_ratio_cell(p, c->high);
        add_text_cell(p, c->remark);
        fputs("</tr>\n", p->html);
    }
    end_table(p);
}

void add_comparisons(page *p) {
    for (size_t i = 0; i < p->collected->comparisons.count; i++) {
        const comparison *compared = &p->collected->comparisons.items[i];
        put_text(p, "<h2>", compared->head, " against ");
        put_text(p, "", compared->base, "</h2>\n");
        put_text(p, compared->passed ? "<p class=\"pass\">" : "<p class=\"fail\">", compared->summary,
                 "</p>\n");
        add_compared_cases(p, compared, false);
        fputs("<details><summary>The cases that are the same</summary>", p->html);
        add_compared_cases(p, compared, true);
        fputs("</details>\n", p->html);
    }
}
