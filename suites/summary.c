#include "summary.h"

#include "formats/files.h"
#include "formats/ray_files.h"
#include "formats/scene.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_hit(FILE *file, const char *label, const answer *given) {
    const rg_hit *hit = &given->hit;
    fprintf(file, "  %-7s%s", label, status_name(hit->status));
    if (hit->status == RG_HIT || hit->status == RG_UNRESOLVED) {
        fprintf(file, ", t = %.9g (%a)", hit->t, hit->t);
    }
    if (hit->status == RG_HIT && (given->has & HAS_NORMAL)) {
        fprintf(file, ", normal (%.9g, %.9g, %.9g)", hit->normal.x, hit->normal.y, hit->normal.z);
    }
    if (hit->status == RG_HIT && (given->has & HAS_ENTERING)) {
        fputs(hit->entering ? ", entering" : ", leaving", file);
    }
    fputc('\n', file);
}

void write_finding(FILE *file, const finding *f) {
    char *scene = scene_text(&f->shape);
    fprintf(file, "  scene  %s\n  ray    ", scene);
    free(scene);
    write_ray(file, &f->ray, true);
    write_hit(file, "got", &f->given);
    write_hit(file, "true", &(answer){true_hit(&f->shape, &f->ray), HAS_ALL});
    fprintf(file, "  error  %.4g against a limit of %g (%s ray %" PRIu64 ")\n", f->verdict.error, ERROR_LIMIT,
            source_name(f->source), f->index);
    release_oracle();
}

static void write_settings(FILE *file, const json_t *run) {
    fprintf(file, "kernel %s, method %s, %s bound", text_member(run, "kernel"), text_member(run, "method"),
            text_member(run, "bound"));
    if (strcmp(text_member(run, "kernel"), "builtin") == 0) {
        fprintf(file, ", %s", text_member(run, "isa"));
    }
    if (figure_member(run, "rays") > 0) {
        const json_t *range = json_object_get(run, "range");
        fprintf(file, ", seed %lld\nrange: --sizes %g:%g --max-distance %g --max-offset %g",
                (long long)json_integer_value(json_object_get(run, "seed")), figure_member(range, "min_size"),
                figure_member(range, "max_size"), figure_member(range, "max_distance"),
                figure_member(range, "max_offset"));
    }
    fputs("\n\n", file);
}

static void write_row(FILE *file, const char *indent, const char *label, const cell *c, bool passed) {
    double per_cent = 100 / (double)c->counts[RAYS];
    fprintf(file, "%s%-*s %11" PRIu64 " %11.3g %9" PRIu64 " %10.1f%% %12.1f%% %11" PRIu64 "  %s\n", indent,
            18 - (int)strlen(indent), label, c->counts[RAYS], c->worst.verdict.error, c->counts[FAULTY],
            (double)c->counts[FORCED_HITS] * per_cent, (double)c->counts[FORCED_MISSES] * per_cent,
            c->counts[UNRESOLVED], passed ? "pass" : "FAIL");
}

static bool shape_passes(const results *r, rg_kind kind) {
    bool passed = true;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        passed &= cell_passes(r, kind, source);
    }
    return passed;
}

static void write_table(FILE *file, const results *r, bool every_family) {
    fprintf(file, "%-18s %11s %11s %9s %11s %13s %11s\n", "shape, family", "rays", "worst error", "faults",
            "forced hits", "forced misses", "unresolved");
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        cell total = total_of(r, kind);
        if (total.counts[RAYS] > 0) {
            write_row(file, "", shape_name(kind), &total, shape_passes(r, kind));
        }
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0 && (every_family || !cell_passes(r, kind, source))) {
                write_row(file, "  ", source_name(source), &r->cells[kind][source],
                          cell_passes(r, kind, source));
            }
        }
    }
}

// Why a cell, or a shape's total, fails.
static void write_trouble(FILE *file, rg_kind kind, const cell *c) {
    if (c->counts[FAULTY] > 0) {
        fprintf(file, "\n%s: at its worst, the kernel %s\n", shape_name(kind),
                fault_words(c->worst.verdict.fault));
        write_finding(file, &c->worst);
    }
    if (c->counts[UNDECIDED] > 0) {
        fprintf(file, "\n%s: the oracle could not decide %" PRIu64 " rays, such as this one\n",
                shape_name(kind), c->counts[UNDECIDED]);
        write_finding(file, &c->first_undecided);
    }
}

static void write_lack_of_force(FILE *file, const results *r, rg_kind kind, int source) {
    const char *lack = lacks_force(&r->cells[kind][source], source);
    if (lack) {
        fprintf(file, "\n%s: the family %s proves too little here: %s\n", shape_name(kind),
                source_name(source), lack);
    }
}

void write_summary(FILE *file, const results *r, bool every_family) {
    write_settings(file, r->run);
    write_table(file, r, every_family);
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        cell total = total_of(r, kind);
        write_trouble(file, kind, &total);
        for (int source = 0; source < SOURCE_COUNT; source++) {
            write_lack_of_force(file, r, kind, source);
        }
    }
    cell all = total_of(r, RG_NO_SHAPE);
    fprintf(file,
            "\nanswers %016" PRIx64 ", verdicts %016" PRIx64 "; answers that differ between calls: %" PRIu64
            "\n",
            all.answer_hash, all.verdict_hash, all.counts[FORMS_DIFFER]);
    if (all.counts[INVALID] > 0) {
        fprintf(file, "answered as invalid: %" PRIu64 "\n", all.counts[INVALID]);
    }
    fprintf(file, "%s: %" PRIu64 " faults in %" PRIu64 " rays; the worst error is %.3g and the limit %g\n",
            results_pass(r) ? "PASS" : "FAIL", all.counts[FAULTY], all.counts[RAYS], all.worst.verdict.error,
            ERROR_LIMIT);
}

static void write_test_case(FILE *file, const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    fprintf(file, "  <testcase classname=\"raygauge.%s.%s\" name=\"%s\">\n", text_member(r->run, "method"),
            shape_name(kind), source_name(source));
    if (!cell_passes(r, kind, source)) {
        char *text = NULL;
        size_t size = 0;
        FILE *details = must_have(open_memstream(&text, &size));
        write_trouble(details, kind, c);
        write_lack_of_force(details, r, kind, source);
        fclose(details);
        fprintf(file, "   <failure message=\"%" PRIu64 " faults in %" PRIu64 " rays\">", c->counts[FAULTY],
                c->counts[RAYS]);
        write_escaped(file, text);
        fputs("</failure>\n", file);
        free(text);
    }
    fprintf(file, "   <system-out>worst error %.3g</system-out>\n  </testcase>\n", c->worst.verdict.error);
}

bool write_junit(const char *path, const results *r, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    int tests = 0;
    int failures = 0;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            tests += r->cells[kind][source].counts[RAYS] > 0;
            failures += !cell_passes(r, kind, source);
        }
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"", out.file);
    write_escaped(out.file, text_member(r->run, "kernel"));
    fprintf(out.file, "\" tests=\"%d\" failures=\"%d\">\n", tests, failures);
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0) {
                write_test_case(out.file, r, kind, source);
            }
        }
    }
    fputs(" </testsuite>\n</testsuites>\n", out.file);
    return finish_output(&out, why);
}
