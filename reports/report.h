// The report: one static page with gnuplot plots, made from result files alone.
#ifndef REPORTS_REPORT_H
#define REPORTS_REPORT_H

#include "formats/problem.h"

// A folder stands for the result files in it.
bool write_report(const char *const *paths, size_t count, const char *folder, problem *why);

#endif
