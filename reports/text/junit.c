#include "junit.h"

#include "base/files.h"
#include "base/memory.h"
#include "failures.h"
#include "formats/vocabulary.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_test_case(FILE *file, const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    fprintf(file, "  <testcase classname=\"raygauge.%s.%s\" name=\"%s\">\n", r->run.method, shape_name(kind),
            source_name(source));
    if (!cell_passes(r, kind, source)) {
        char *text = nullptr;
        size_t size = 0;
        FILE *details = must_have(open_memstream(&text, &size));
        write_cell_trouble(details, r, kind, source);
        fclose(details);
        fprintf(file, "   <failure message=\"%" PRIu64 " faults in %" PRIu64 " rays\">", c->counts[FAULTY],
                c->counts[RAYS]);
        write_escaped(file, text);
        fputs("</failure>\n", file);
        free(text);
    }
    fprintf(file, "   <system-out>worst error %.3g%s</system-out>\n  </testcase>\n", c->worst.verdict.error,
            is_excused(r, kind, source) ? "; over the limit, but no worse than its recorded exception" : "");
}

bool write_junit(const char *path, const results *r, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    bool has_rival = r->run.rival != nullptr;
    uint64_t rival_wrong = count_disputes(r, RIVAL_WRONG);
    int tests = has_rival;
    int failures = rival_wrong > 0;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            tests += r->cells[kind][source].counts[RAYS] > 0;
            failures += !cell_passes(r, kind, source);
        }
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"", out.file);
    write_escaped(out.file, r->run.kernel);
    fprintf(out.file, "\" tests=\"%d\" failures=\"%d\">\n", tests, failures);
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0) {
                write_test_case(out.file, r, kind, source);
            }
        }
    }
    if (has_rival) {
        fputs("  <testcase classname=\"raygauge\" name=\"rival\">", out.file);
        if (rival_wrong > 0) {
            fprintf(out.file, "<failure message=\"wrong on %" PRIu64 " rays\"/>", rival_wrong);
        }
        fputs("</testcase>\n", out.file);
    }
    fputs(" </testsuite>\n</testsuites>\n", out.file);
    return finish_output(&out, why);
}
