#include "reports/report.h"
#include "options.h"

#include <limits.h>
#include <stdio.h>

static int run(options *o, problem *why) {
    if (!o->out) {
        describe_problem(why, "report needs --out DIR");
        return EXIT_BAD_INPUT;
    }
    if (!write_report((const char *const *)o->files, (size_t)o->file_count, o->out, why)) {
        return EXIT_BAD_INPUT;
    }
    printf("%s/index.html\n", o->out);
    return EXIT_PASSED;
}

const command REPORT_COMMAND = {"report",
                                "FILE_OR_DIR... --out DIR",
                                "Make a page of plots from the JSON results of verify and bench.",
                                1,
                                INT_MAX,
                                "out",
                                run};
