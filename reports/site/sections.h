// The sections that the site's pages are made of.
#ifndef REPORTS_SITE_SECTIONS_H
#define REPORTS_SITE_SECTIONS_H

#include "page.h"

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

// With null, the pictures that belong to no shape.
void add_pictures(page *p, const char *shape);

// Each is a page.
void add_trends(page *p);
void add_studies(page *p);

#endif
