// The sections on a history of runs.
#include "base/text.h"
#include "sections.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PLOTS = 48 };

void add_steps(page *p, size_t most) {
    const series *all = p->collected->history.series.items;
    size_t count = p->collected->history.trend_count;
    if (count == 0) {
        return;
    }
    fputs("<h2>Steps in the history</h2>\n", p->html);
    if (all[0].step_count == 0) {
        fputs("<p>None was found.</p>\n", p->html);
        return;
    }
    begin_table(p, "<series|<figure|<first seen at|run|before|after|change, %");
    for (const series *s = all; s < all + (count < most ? count : most); s++) {
        for (size_t i = s->step_count; i-- > 0;) {
            const step_change *step = &s->steps[i];
            char *place = step_place(s, step);
            fputs("<tr>", p->html);
            add_text_cell(p, s->name);
            add_text_cell(p, s->quantity);
            add_text_cell(p, place);
            add_number_cell(p, (double)step->at + 1, false);
            add_number_cell(p, step->before, false);
            add_number_cell(p, step->after, false);
            add_number_cell(p, 100 * (step->after / step->before - 1), step->after > step->before);
            fputs("</tr>\n", p->html);
            free(place);
        }
    }
    end_table(p);
}

// The levels are one line, whose jumps mark the steps. An infinite error is drawn at a million.
static void add_trend_figure(page *p, const series *s) {
    chart *c = new_chart();
    double ceiling = is_timed(s) ? INFINITY : 1e6;
    for (size_t i = 0; i < s->count; i++) {
        add_point(c, s->quantity, (double)i + 1, fmin(s->readings[i].value, ceiling));
    }
    const char *level = LAW_PREFIX "level, with its steps";
    for (size_t i = 0; i < s->step_count && is_timed(s); i++) {
        const step_change *step = &s->steps[i];
        add_point(c, level, i == 0 ? 1 : (double)step[-1].at + 1, step->before);
        add_point(c, level, (double)step->at + 0.5, step->before);
        add_point(c, level, (double)step->at + 1, step->after);
        if (i + 1 == s->step_count) {
            add_point(c, level, (double)s->count, step->after);
        }
    }
    char *caption = formatted("%s%s%s", s->name, *s->machine ? " on " : "", s->machine);
    add_figure(p, c, "trend", caption);
    free(caption);
}

void add_trends(page *p) {
    const series *all = p->collected->history.series.items;
    size_t count = p->collected->history.trend_count;
    add_steps(p, count);
    fprintf(
        p->html,
        "<h2>Series</h2>\n<p>Those with the latest steps come first. The first %d are plotted.</p>\n<div class=\"plots\">\n",
        MOST_PLOTS);
    for (const series *s = all; s < all + (count < MOST_PLOTS ? count : MOST_PLOTS); s++) {
        add_trend_figure(p, s);
    }
    fputs("</div>\n<details><summary>Every series</summary>", p->html);
    begin_table(p, "<series|<figure|runs|first|latest|steps|<machine");
    for (const series *s = all; s < all + count; s++) {
        fputs("<tr>", p->html);
        add_text_cell(p, s->name);
        add_text_cell(p, s->quantity);
        add_number_cell(p, (double)s->count, false);
        add_number_cell(p, s->readings[0].value, false);
        add_number_cell(p, s->readings[s->count - 1].value, false);
        add_number_cell(p, (double)s->step_count, false);
        add_text_cell(p, s->machine);
        fputs("</tr>\n", p->html);
    }
    end_table(p);
    fputs("</details>\n", p->html);
}
