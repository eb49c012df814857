// A plot's data, and drawing it with gnuplot. Scripts are fixed text; names from results go only into the
// data file, so nothing that a user typed is ever run.
#ifndef REPORTS_SITE_CHART_H
#define REPORTS_SITE_CHART_H

#include "formats/json.h"

// Series by name, each an object from x, or from a category's name, to y. Both keep their order.
typedef json_t chart;

chart *new_chart(void);
void free_chart(chart *c);

// Series whose names begin so come last, and are drawn as dashed lines.
#define LAW_PREFIX "~ "

// A series that stays empty is not drawn, but the later ones keep the colours they have in other charts.
void add_series(chart *c, const char *series);
bool is_empty_chart(chart *c);

// Keeps the greater y if the point is there already.
void add_point(chart *c, const char *series, double x, double y);
void add_bar(chart *c, const char *series, const char *category, double y);

enum { PLOT_SVG, PLOT_PNG, PLOT_PDF, PLOT_FORMAT_COUNT };
extern const char *const PLOT_FORMATS[PLOT_FORMAT_COUNT];

// Writes NAME.dat, NAME.gp and a picture for each bit of `formats` in the folder. The script is
// reports/site/assets/SCRIPT.gp.
bool draw_chart(chart *c, const char *script, const char *folder, const char *name, unsigned formats,
                problem *why);

// The text of a file in reports/site/assets.
const char *asset(const char *name);

#endif
