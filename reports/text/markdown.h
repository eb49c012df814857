// The report in a few lines of Markdown, for a pull request.
#ifndef REPORTS_TEXT_MARKDOWN_H
#define REPORTS_TEXT_MARKDOWN_H

#include "reports/collection/collection.h"

bool write_markdown(const char *path, const collection *all, problem *why);

#endif
