#include "history.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/timings.h"

#include <raygauge/isa.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static json_t *cpu_model(void) {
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
    return json_text(name);
}

static json_t *current_commit(void) {
    const char *given = getenv("RAYGAUGE_COMMIT");
    char *found = given ? formatted("%s", given)
                        : first_line_from((const char *[]){"git", "describe", "--always", "--dirty",
                                                           "--abbrev=12", "--exclude=*", NULL});
    json_t *commit = json_text(found ? found : "");
    free(found);
    return commit;
}

json_t *describe_setting(int threads, const char *kernel_flags) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return json_pack("{si so ss ss so so ss si sf}", "raygauge_format_version", RESULT_FORMAT_VERSION,
                     "commit", current_commit(), "compiler", COMPILER_NAME, "flags", COMPILER_FLAGS,
                     "kernel_flags", json_text(kernel_flags ? kernel_flags : ""), "cpu_model", cpu_model(),
                     "isa", rg_isa_name(rg_get_isa()), "batch_threads", threads, "unix_time",
                     (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
}

// Thousands of runs are read for one report, so a row keeps only what that and a comparison need.
static json_t *lean_rows(const json_t *rows) {
    static const char *const UNUSED[] = {"family_index",     "per_family_instance_index",
                                         "run_name",         "repetitions",
                                         "repetition_index", "threads",
                                         "iterations",       "cpu_time"};
    json_t *lean = json_deep_copy(rows);
    for (size_t i = 0; i < json_array_size(lean) * COUNT_OF(UNUSED); i++) {
        json_object_del(json_array_get(lean, i / COUNT_OF(UNUSED)), UNUSED[i % COUNT_OF(UNUSED)]);
    }
    return lean;
}

bool add_to_history(const char *folder, json_t *document, const char *kernel_flags, problem *why) {
    json_t *kept = json_copy(document);
    const json_t *rows = json_object_get(document, "benchmarks");
    json_object_set_new(kept, rows ? "benchmarks" : "context",
                        rows ? lean_rows(rows) : describe_setting(1, kernel_flags));
    char date[32];
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ",
             gmtime_r(&(time_t){(time_t)run_time(json_object_get(kept, "context"))}, &(struct tm){0}));
    char *path = formatted("%s/%s-%s-%08x%08x.json", folder, date, rows ? "bench" : "verify", arc4random(),
                           arc4random());
    char *text = must_have(json_dumps(kept, JSON_COMPACT));
    bool written = make_folders(folder, why) && write_text_file(path, text, why);
    json_decref(kept);
    free(text);
    free(path);
    return written;
}
