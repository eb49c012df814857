#include "report.h"

#include "base/text.h"
#include "reports/text/markdown.h"
#include "sections.h"

#include <stdlib.h>
#include <unistd.h>

static void write_shape_page(site *s, const char *shape) {
    page p;
    if (open_page(&p, s, stem_for_shape(shape), shape)) {
        add_pictures(&p, shape);
        add_accuracy(&p, shape);
        add_disputes(&p, shape);
        add_speed(&p, shape);
        add_sweeps(&p, shape);
        close_page(&p);
    }
}

static void add_front(page *p) {
    for (size_t i = 0; i < p->collected->damaged.count; i++) {
        put_text(p, "<p class=\"fail\">Left out: ", p->collected->damaged.items[i], "</p>\n");
    }
    add_verdicts(p);
    add_comparisons(p);
    add_steps(p, 10);
    add_speed_overview(p);
    add_pictures(p, nullptr);
}

static void write_page(site *s, const char *stem, const char *title, void (*add_body)(page *)) {
    page p;
    if (open_page(&p, s, formatted("%s", stem), title)) {
        add_body(&p);
        close_page(&p);
    }
}

// The front page goes first and comes back last, so that a site which is half written does not read as whole.
static bool write_site(site *s) {
    char *front = formatted("%s/index.html", s->folder);
    char *summary = formatted("%s/summary.md", s->folder);
    char *style = formatted("%s/style.css", s->folder);
    unlink(front);
    unlink(summary);
    s->failed = !write_text_file(style, asset("style.css"), s->why);
    const collection *all = s->collected;
    for (size_t i = 0; i < all->shapes.names.count; i++) {
        write_shape_page(s, all->shapes.names.items[i]);
    }
    if (all->studies.count > 0) {
        write_page(s, "studies", "Studies", add_studies);
    }
    if (all->history.trend_count > 0) {
        write_page(s, "trends", "Trends", add_trends);
    }
    s->failed = s->failed || !write_markdown(summary, all, s->why);
    write_page(s, "index", "raygauge report", add_front);
    free(front);
    free(summary);
    free(style);
    return !s->failed;
}

bool write_report(const char *const *paths, size_t count, const char *folder, unsigned formats,
                  problem *why) {
    collection all;
    bool written = collect_results(paths, count, &all, why) && make_folders(folder, why) &&
                   write_site(&(site){folder, formats | 1U << PLOT_SVG, &all, .why = why});
    free_collection(&all);
    return written;
}
