#include "context.h"

#include "base/process.h"
#include "base/text.h"
#include "formats/results/document.h"

#include <raygauge/isa.h>
#include <stdlib.h>
#include <time.h>

static char *cpu_model(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    char name[256] = "unknown";
    char family[32] = "";
    char model[32] = "";
    // Cloud machines of different generations may share a name.
    while (file && fgets(line, sizeof line, file) && *line != '\n') {
        sscanf(line, "model name : %255[^\n]", name);
        sscanf(line, "cpu family : %31s", family);
        sscanf(line, "model : %31s", model);
        sscanf(line, "CPU implementer : %31s", family);
        sscanf(line, "CPU part : %31s", model);
    }
    if (file) {
        fclose(file);
    }
    append_text(name, sizeof name, " (%s/%s)", family, model);
    return utf8_copy(name);
}

static char *current_commit(void) {
    const char *given = getenv("RAYGAUGE_COMMIT");
    char *found = given ? formatted("%s", given)
                        : first_line_from((const char *[]){"git", "describe", "--always", "--dirty",
                                                           "--abbrev=12", "--exclude=*", nullptr});
    char *commit = utf8_copy(or_empty(found));
    free(found);
    return commit;
}

run_context current_context(int threads, const char *kernel_flags) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (run_context){.format_version = RESULT_FORMAT_VERSION,
                         .commit = current_commit(),
                         .compiler = utf8_copy(COMPILER_NAME),
                         .compiler_flags = utf8_copy(COMPILER_FLAGS),
                         .kernel_flags = utf8_copy(or_empty(kernel_flags)),
                         .cpu_model = cpu_model(),
                         .isa = utf8_copy(rg_isa_name(rg_get_isa())),
                         .threads = threads,
                         .unix_time = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec};
}
