// The claims made for spherical ray tracing, measured; and where rasterising beats a tree.
#ifndef PERF_STUDIES_STUDY_H
#define PERF_STUDIES_STUDY_H

#include "formats/json.h"

// A "raygauge-study" document: exhibits, each with a title, a finding in words, and series of points for a
// plot.
json_t *study(void);

// For the two files that make them.
json_t *add_exhibit(json_t *document, const char *plot, const char *title);
void add_to_exhibit(json_t *exhibit, const char *series, double x, double y);
__attribute__((format(printf, 2, 3))) void set_finding(json_t *exhibit, const char *format, ...);
void add_timed_exhibits(json_t *document);

#endif
