// The page of the studies' figures.
#include "base/text.h"
#include "sections.h"

#include <stdlib.h>

static void add_study_series(chart *c, const study_series *s) {
    for (size_t i = 0; i < s->points.count; i++) {
        add_point(c, s->name, s->points.items[i].x, s->points.items[i].y);
    }
}

// The file names one of our scripts, and brings only the numbers.
static void add_study_figure(page *p, const study_figure *figure) {
    char *script = formatted("study-%s", figure->plot);
    char *file = formatted("%s.gp", script);
    bool has_script = *asset(file) != '\0';
    chart *c = new_chart();
    for (size_t i = 0; i < figure->series.count && has_script; i++) {
        add_study_series(c, &figure->series.items[i]);
    }
    fputs("<div>", p->html);
    add_figure(p, c, script, figure->title);
    put_text(p, "<p>", figure->conclusion, "</p></div>\n");
    free(file);
    free(script);
}

void add_studies(page *p) {
    fputs("<div class=\"plots\">\n", p->html);
    for (size_t i = 0; i < p->collected->studies.count; i++) {
        const study *s = &p->collected->studies.items[i];
        for (size_t k = 0; k < s->figures.count; k++) {
            add_study_figure(p, &s->figures.items[k]);
        }
    }
    fputs("</div>\n", p->html);
}
