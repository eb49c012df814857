// The report: a static site with gnuplot plots, made from result files alone.
#ifndef REPORTS_SITE_REPORT_H
#define REPORTS_SITE_REPORT_H

#include "chart.h"

// A folder stands for the results and pictures in it. Plots are drawn as SVG, and in the formats whose bits
// are set.
bool write_report(const char *const *paths, size_t count, const char *folder, unsigned formats, problem *why);

#endif
