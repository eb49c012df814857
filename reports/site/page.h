// The site being written, and one of its pages.
#ifndef REPORTS_SITE_PAGE_H
#define REPORTS_SITE_PAGE_H

#include "base/files.h"
#include "chart.h"
#include "reports/collection/collection.h"

typedef struct site {
    const char *folder;
    unsigned formats; // Of the plots: see chart.h.
    const collection *collected;
    bool failed;
    problem *why;
} site;

typedef struct page {
    site *site;
    const collection *collected;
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

// Its words, with its count of rays.
void put_failure(page *p, const stored_failure *failure);

// The headings are separated by |, and begin with < where the column holds text.
void begin_table(page *p, const char *headings);
void end_table(page *p);

// Draws the chart, unless it is empty, and frees it.
void add_figure(page *p, chart *c, const char *script, const char *caption);

#endif
