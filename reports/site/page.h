// The site being written, one of its pages, and the sections that pages are made of.
#ifndef REPORTS_SITE_PAGE_H
#define REPORTS_SITE_PAGE_H

#include "base/files.h"
#include "chart.h"
#include "collection.h"

typedef struct site {
    const char *folder;
    unsigned formats; // Of the plots: see chart.h.
    const collection *results;
    size_t trend_count;
    bool failed;
    problem *why;
} site;

typedef struct page {
    site *site;
    const collection *results;
    char *stem; // Of its file, and of its figures'.
    int figures;
    output out;
    FILE *html;
} page;

// The stem is taken over. If the page cannot be opened, the site has failed and there is nothing to close.
bool open_page(page *p, site *s, char *stem, const char *title);
void close_page(page *p);

// A stem of safe characters that no other name has. The caller frees it.
char *stem_for_shape(const char *name);

// Writes markup, then text that is shown as it is, then markup.
void put_text(page *p, const char *before, const char *text, const char *after);
void add_text_cell(page *p, const char *text);

// Empty for NaN.
void add_number_cell(page *p, double x, bool failing);

// The headings are separated by |, and begin with < where the column holds text.
void begin_table(page *p, const char *headings);
void end_table(page *p);

// Draws the chart, unless it is empty, and frees it.
void add_figure(page *p, chart *c, const char *script, const char *caption);

// Error over bound, brought to the edge of the plots' range if it is beyond it.
double shown_share(double error, const json_t *verification);

// For the front page.
void add_verdicts(page *p);
void add_comparisons(page *p);
void add_speed_overview(page *p);
void add_steps(page *p, size_t most);

// For a shape's page.
void add_accuracy(page *p, const char *shape);
void add_disputes(page *p, const char *shape);
void add_speed(page *p, const char *shape);
void add_sweeps(page *p, const char *shape);

// With NULL, the pictures that belong to no shape.
void add_pictures(page *p, const char *shape);

void add_trends(page *p);
void add_studies(page *p);

// The distinct failures of the runs that failed, as objects with "run", "shape", "words" and "rays". Those of
// the commonest kinds come first.
json_t *worst_findings(const collection *results, size_t most);

// A failure's words, with its count of rays. The caller frees it.
char *failure_text(const json_t *failure);

// The commit after which a step came, or else the run's number. The caller frees it.
char *step_place(const series *s, const step_change *step);

bool write_summary(const site *s);

#endif
