// The page being written, and its sections.
#ifndef REPORTS_PAGE_H
#define REPORTS_PAGE_H

#include "chart.h"
#include "collection.h"

#include <stdio.h>

typedef struct page {
    FILE *html;
    const char *folder;
    const collection *results;
    int figures;
    bool failed;
    problem *why;
} page;

// Draws the chart, unless it is empty, and frees it.
void add_figure(page *p, chart *c, const char *script, const char *caption);

void add_text_cell(page *p, const char *text);

// The names of the shapes in any of the runs, as an object's keys.
json_t *shapes_verified(const collection *results);

// Error over bound, brought to the edge of the plots' range if it is beyond it.
double shown_share(double error, const json_t *verification);

void add_peers(page *p);
void add_verdicts(page *p);
void add_accuracy_plots(page *p);
void add_speed(page *p);
void add_grazing_cost(page *p);

#endif
