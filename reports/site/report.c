#include "report.h"

#include "base/text.h"
#include "page.h"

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
    size_t i = 0;
    json_t *message = NULL;
    json_array_foreach(p->results->damaged, i, message) {
        put_text(p, "<p class=\"fail\">Left out: ", json_string_value(message), "</p>\n");
    }
    add_verdicts(p);
    add_comparisons(p);
    add_steps(p, 10);
    add_speed_overview(p);
    add_pictures(p, NULL);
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
    const char *shape = NULL;
    json_t *unused = NULL;
    json_object_foreach(s->results->shapes, shape, unused) {
        write_shape_page(s, shape);
    }
    if (json_array_size(s->results->studies) > 0) {
        write_page(s, "studies", "Studies", add_studies);
    }
    if (s->trend_count > 0) {
        write_page(s, "trends", "Trends", add_trends);
    }
    s->failed = s->failed || !write_summary(s);
    write_page(s, "index", "raygauge report", add_front);
    free(front);
    free(summary);
    free(style);
    return !s->failed;
}

bool write_report(const char *const *paths, size_t count, const char *folder, unsigned formats,
                  problem *why) {
    collection results;
    bool written = collect_results(paths, count, &results, why) && make_folders(folder, why) &&
                   write_site(&(site){folder, formats | 1U << PLOT_SVG, &results,
                                      analyse_history(results.history), .why = why});
    free_collection(&results);
    return written;
}
