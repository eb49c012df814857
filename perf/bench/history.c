#include "history.h"

#include "base/files.h"
#include "base/text.h"
#include "context.h"
#include "formats/results/bench.h"
#include "suites/results/storage.h"

#include <stdlib.h>
#include <time.h>

// Takes over the document.
static bool add_to_history(const char *folder, const char *command, double unix_time, json_t *document,
                           problem *why) {
    char date[32];
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){(time_t)unix_time}, &(struct tm){0}));
    char *path = formatted("%s/%s-%s-%08x%08x.json", folder, date, command, arc4random(), arc4random());
    char *text = must_have(json_dumps(document, JSON_COMPACT));
    bool written = make_folders(folder, why) && write_text_file(path, text, why);
    json_decref(document);
    free(text);
    free(path);
    return written;
}

bool add_bench_to_history(const char *folder, const json_t *document, problem *why) {
    return add_to_history(folder, "bench", time_of_bench_document(document), lean_bench_document(document),
                          why);
}

bool add_verify_to_history(const char *folder, const results *r, const char *kernel_flags, problem *why) {
    verify_file file = file_of_results(r);
    file.context = current_context(1, kernel_flags);
    bool written = add_to_history(folder, "verify", file.context.unix_time,
                                  document_to_json(&VERIFY_FORMAT, &file), why);
    free_verify_file(&file);
    return written;
}
