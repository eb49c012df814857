#include "reports/site/report.h"
#include "commands.h"

#include <limits.h>
#include <stdio.h>

static int run(command_line *line, problem *why) {
    const char *folder = nullptr;
    unsigned formats = 0;
    ADD_OPTIONS(line, {"out", "DIR", "the folder to write", as_output(&folder)},
                {"format", "NAMES", "draw each plot as png or pdf too, separated by commas; it is always svg",
                 as_choices(&formats, PLOT_FORMATS, PLOT_FORMAT_COUNT)});
    bool written = parse(line, why) && (folder || FAIL(why, "report needs --out DIR")) &&
                   write_report(line->files, (size_t)line->file_count, folder, formats, why);
    if (!written) {
        return EXIT_BAD_INPUT;
    }
    printf("%s/index.html\n", folder);
    return EXIT_PASSED;
}

const command REPORT_COMMAND = {
    .name = "report",
    .arguments = "FILE_OR_DIR... --out DIR",
    .purpose = "Make a site of plots, and a Markdown summary, from results, histories and pictures.",
    .least_files = 1,
    .most_files = INT_MAX,
    .run = run,
};
