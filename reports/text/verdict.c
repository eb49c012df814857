#include "verdict.h"

#include "formats/vocabulary.h"

#include <inttypes.h>

static void write_state_of_exception(FILE *file, const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    if (c->counts[FAULTY] == 0) {
        fputs(c->counts[RAYS] == 0 ? "not run\n" : "not needed in this run\n", file);
    } else if (is_excused(r, kind, source)) {
        fputs("no worse\n", file);
    } else {
        fprintf(file, "WORSE NOW: %s\n", regression_at(r, kind, source));
    }
}

static int write_exceptions(FILE *file, const results *r) {
    int count = 0;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const fault_summary *recorded = &r->exceptions[kind][source].summary;
            if (recorded->faults > 0) {
                fprintf(file, "%s  %s %s: %" PRIu64 " faults and an error of %.3g; ",
                        count++ == 0 ? "\nRecorded exceptions:\n" : "", shape_name(kind), source_name(source),
                        recorded->faults, recorded->error);
                write_state_of_exception(file, r, kind, source);
            }
        }
    }
    return count;
}

static void write_weak_families(FILE *file, const results *r) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (lacks_force(r, kind, source)) {
                fprintf(file, "note: on this %s the family %s proves little: %s\n", shape_name(kind),
                        source_name(source), lacks_force(r, kind, source));
            }
        }
    }
}

static void write_leaks(FILE *file, const char *where, const cell *c) {
    if (c->counts[RAYS] > 0) {
        fprintf(file, "leaks: %" PRIu64 " of %" PRIu64 " rays %s, or %.6g per million\n",
                c->faults[FAULT_LEAK], c->counts[RAYS], where,
                1e6 * (double)c->faults[FAULT_LEAK] / (double)c->counts[RAYS]);
    }
}

void write_verdict(FILE *file, const results *r) {
    int exceptions = write_exceptions(file, r);
    cell all = total_of(r, RG_NO_SHAPE);
    fputc('\n', file);
    write_weak_families(file, r);
    uint64_t walked = 0;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        walked += r->cells[kind][SOURCE_WALK].counts[RAYS];
    }
    if (walked > 0) {
        fprintf(file,
                "walked %" PRIu64 " rays: %" PRIu64 " stuck, %" PRIu64 " not alternating, %" PRIu64
                " ended inside\n",
                walked, all.faults[FAULT_STUCK], all.faults[FAULT_NOT_ALTERNATING],
                all.faults[FAULT_ENDS_INSIDE]);
    }
    write_leaks(file, "through shared edges and vertices of single triangles",
                &r->cells[RG_TRIANGLE][SOURCE_MESHES]);
    cell on_meshes = total_of(r, RG_MESH);
    write_leaks(file, "on meshes", &on_meshes);
    if (all.counts[INVALID_RAYS] > 0) {
        fprintf(file, "invalid rays, which only must not hit: %" PRIu64 " of %" PRIu64 "\n",
                all.counts[INVALID_RAYS], all.counts[RAYS]);
    }
    if (all.counts[INVALID] > 0) {
        fprintf(file, "answered as invalid or NaN: %" PRIu64 "\n", all.counts[INVALID]);
    }
    fprintf(file,
            "answers %016" PRIx64 ", verdicts %016" PRIx64 "; answers that differ between calls: %" PRIu64
            "\n",
            all.answer_hash, all.verdict_hash, all.counts[FORMS_DIFFER]);
    fputs(results_pass(r) ? "PASS" : "FAIL", file);
    if (exceptions > 0) {
        fprintf(file, " with %d recorded exception%s", exceptions, exceptions == 1 ? "" : "s");
    }
    fprintf(file, ": %" PRIu64 " faults in %" PRIu64 " rays; the worst error is %.3g and the limit %g",
            all.counts[FAULTY], all.counts[RAYS], all.worst.verdict.error, ERROR_LIMIT);
    if (r->run.rival) {
        fprintf(file, "; the rival disagrees on %" PRIu64 " and is wrong on %" PRIu64 " of those",
                count_disputes(r, EXCUSED_VALUES), count_disputes(r, RIVAL_WRONG));
    }
    fputc('\n', file);
}
