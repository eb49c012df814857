#include "reports/site/report.h"
#include "options.h"

#include <limits.h>
#include <stdio.h>

static int run(options *o, problem *why) {
    if (!o->out) {
        describe_problem(why, "report needs --out DIR");
        return EXIT_BAD_INPUT;
    }
    if (!write_report((const char *const *)o->files, (size_t)o->file_count, o->out, o->plot_formats, why)) {
        return EXIT_BAD_INPUT;
    }
    printf("%s/index.html\n", o->out);
    return EXIT_PASSED;
}

const command REPORT_COMMAND = {
    "report",
    "FILE_OR_DIR... --out DIR",
    "Make a site of plots, and a Markdown summary, from results, histories and pictures.",
    1,
    INT_MAX,
    "out format",
    run};
