#include "disputes.h"

#include "finding.h"
#include "formats/ray_files.h"
#include "formats/vocabulary.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_disagreement(FILE *file, const results *r, dispute kind, const disagreement *pair) {
    const finding *f = &pair->first;
    char *words = dispute_words(kind, r->run.kernel, r->run.rival);
    fprintf(file, "\n%s, %s ray number %" PRIu64 ": %s\n", shape_name(f->shape.kind), source_name(f->source),
            f->index, words);
    free(words);
    if (rg_is_simple(f->shape.kind)) {
        write_scene_line(file, "scene", &f->shape);
    }
    fputs("  ray    ", file);
    write_ray(file, &f->ray, true);
    write_hit_line(file, "first", &f->given);
    write_hit_line(file, "rival", &pair->rival.given);
    if (pair->rival.verdict.fault != FAULT_NONE) {
        fprintf(file, "  The rival %s%s%s.\n", fault_words(pair->rival.verdict.fault),
                *pair->rival.detail ? ": " : "", pair->rival.detail);
    }
}

void write_disputes(FILE *file, const results *r) {
    if (!r->run.rival) {
        return;
    }
    fprintf(file, "\nAgainst the rival, %s:\n%30s %27s\n%-18s %11s %13s %13s %12s %12s %11s\n", r->run.rival,
            "", "excused by rounding", "shape", "the same", "t or normal", "hit or miss", "first wrong",
            "rival wrong", "both wrong");
    for (rg_kind shape = RG_NO_SHAPE + 1; shape < RG_KIND_COUNT; shape++) {
        const uint64_t *n = r->rival_by_shape[shape].counts;
        if (total_of(r, shape).counts[RAYS] > 0) {
            fprintf(file,
                    "%-18s %11" PRIu64 " %13" PRIu64 " %13" PRIu64 " %12" PRIu64 " %12" PRIu64 " %11" PRIu64
                    "\n",
                    shape_name(shape), n[0], n[1], n[2], n[3], n[4], n[5]);
        }
    }
    // One example of each kind.
    for (dispute kind = EXCUSED_VALUES; kind < DISPUTE_KINDS; kind++) {
        for (rg_kind shape = RG_NO_SHAPE + 1; shape < RG_KIND_COUNT; shape++) {
            if (is_finding(&r->rival_by_shape[shape].examples[kind].first)) {
                write_disagreement(file, r, kind, &r->rival_by_shape[shape].examples[kind]);
                break;
            }
        }
    }
}
