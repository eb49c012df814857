#include "progress.h"

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static double started, last_shown;
static bool line_open;

void show_progress(double share_done) {
    double now = omp_get_wtime();
    if (started == 0) {
        started = last_shown = now;
    }
    // A terminal gets one line that is redrawn, and a log gets a few.
    if (now - last_shown < (line_open ? 0.25 : 2) || share_done <= 0) {
        return;
    }
    bool terminal = isatty(STDERR_FILENO);
    last_shown = terminal ? now : now + 8;
    line_open = terminal;
    fprintf(stderr, "%3.0f%% done, about %.0f s to go%s", 100 * share_done,
            (now - started) * (1 / share_done - 1), terminal ? "\033[K\r" : "\n");
}

void end_progress(void) {
    if (line_open) {
        fputs("\033[K", stderr);
    }
}
