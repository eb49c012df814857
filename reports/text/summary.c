#include "summary.h"

#include "base/text.h"
#include "formats/mesh_file.h"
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
    if (hit->status == RG_HIT && (given->has & HAS_BARYCENTRICS)) {
        fprintf(file, ", u = %.9g, v = %.9g", given->u, given->v);
    }
    if (hit->status == RG_HIT && (given->has & HAS_ENTERING)) {
        fputs(hit->entering ? ", entering" : ", leaving", file);
    }
    fputc('\n', file);
}

static void write_scene(FILE *file, const char *label, const rg_shape *shape) {
    char *scene = scene_text(shape);
    fprintf(file, "  %-7s%s\n", label, scene);
    free(scene);
}

// Everything needed to repeat one ray: its scene, the ray in hex floats, and both answers.
static void write_finding(FILE *file, const finding *f) {
    for (int face = 0; face < f->mesh.face_count; face++) {
        rg_shape triangle = face_of(&f->mesh, face);
        write_scene(file, "face", &triangle);
    }
    const rg_composition *composed = f->shape.kind == RG_COMPOSITION ? f->shape.as.composition : NULL;
    if (f->mesh.face_count == 0 &&
        (f->shape.kind <= RG_LAST_SIMPLE || (composed && composed->primitive_count <= 16))) {
        write_scene(file, "scene", &f->shape);
    }
    if (f->shape.kind == RG_MESH && (f->shape.as.mesh || *f->mesh_file)) {
        char *name = f->shape.as.mesh ? mesh_file_name(f->shape.as.mesh) : formatted("%s", f->mesh_file);
        fprintf(file, "  mesh   %s\n", name);
        free(name);
    }
    fputs("  ray    ", file);
    write_ray(file, &f->ray, true);
    fputs("    or   ", file);
    write_ray(file, &f->ray, false);
    bool has_answer = f->verdict.fault <= FAULT_LEAK || f->verdict.fault == FAULT_BARYCENTRICS;
    if (has_answer && f->mesh.face_count == 0) {
        write_hit(file, "got", &f->given);
        if (f->shape.kind <= RG_LAST_SIMPLE ||
            (composed ? composed->root.operation != RG_CUSTOM : f->shape.as.mesh != NULL)) {
            write_hit(file, "true", &(answer){true_hit(&f->shape, &f->ray), HAS_RG_HIT});
        }
        if (f->verdict.fault == FAULT_CONVENTION) {
            fputs("         but the declared convention overrides that for this ray\n", file);
        }
        fprintf(file, "  error  %.4g against a limit of %g\n", f->verdict.error, ERROR_LIMIT);
        release_oracle();
    }
    if (*f->detail) {
        fprintf(file, "  how    %s\n", f->detail);
    }
}

// On lines of their own, folded to the width of the table.
static void write_names(FILE *file, const char *heading, const text_list *names) {
    enum { WIDTH_OF_TABLE = 100 };
    size_t indent = strlen(heading);
    size_t column = indent;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (i == 0) {
            fprintf(file, "\n%s", heading);
        } else if (column + strlen(name) > WIDTH_OF_TABLE) {
            fprintf(file, ",\n%*s", (int)indent, "");
            column = indent;
        } else {
            fputc(',', file);
        }
        fprintf(file, " %s", name);
        column += strlen(name) + 2;
    }
}

// Neighbours with the same conventions share a line.
static void write_conventions(FILE *file, const run_settings *run) {
    const char *said = "";
    for (size_t i = 0; i < run->shapes.count; i++) {
        const shape_conventions *each = &run->shapes.items[i];
        if (!*each->words) {
            continue;
        }
        if (strcmp(each->words, said) == 0) {
            fprintf(file, ", %s", each->shape);
        } else {
            fprintf(file, "\nconventions: %s for %s", each->words, each->shape);
        }
        said = each->words;
    }
}

static void write_settings(FILE *file, const results *r) {
    const run_settings *run = &r->run;
    fprintf(file, "kernel %s, method %s, %s bound", run->kernel, run->method, run->bound);
    if (strcmp(run->kernel, "builtin") == 0) {
        fprintf(file, ", %s", run->isa);
    }
    if (*or_empty(run->device)) {
        fprintf(file, ", on %s with options \"%s\"", run->device, or_empty(run->device_options));
    }
    if (r->shards > 0) {
        fprintf(file, ", shard %d/%d", r->shard, r->shards);
    }
    if (run->rays > 0) {
        fprintf(file, ", seed %" PRIu64 "\nrange: ", run->seed);
        write_range(file, &run->range);
    }
    write_conventions(file, run);
    write_names(file, "judged:", &run->judged);
    write_names(file, "NOT judged:", &run->not_judged);
    write_names(
        file, "NOT run until the baseline, which is older than they are, is recorded again:", &run->left_out);
    if (run->is_sampled) {
        fputs(
            "\nnote: the composition is the kernel's own value function. Its result is sampled, not certified.",
            file);
    }
    if (run->flushes_subnormals) {
        fputs(
            "\nnote: loading the kernel changes the floating-point mode to flush-to-zero, as linking with -ffast-math"
            "\n      does. The kernel is run in that mode, and the oracle is not.",
            file);
    }
    fputs("\n\n", file);
}

// As briefly as will read back to the same number.
static void write_limit(FILE *file, const char *before, double limit) {
    char text[32];
    snprintf(text, sizeof text, "%g", limit);
    fprintf(file, strtod(text, NULL) == limit ? "%s%g" : "%s%.17g", before, limit);
}

void write_range(FILE *file, const working_range *range) {
    write_limit(file, "--sizes ", range->min_size);
    write_limit(file, ":", range->max_size);
    write_limit(file, " --max-distance ", range->max_distance);
    write_limit(file, " --max-offset ", range->max_offset);
}

static void write_row(FILE *file, const char *indent, const char *label, const cell *c, bool passed) {
    double per_cent = 100 / (double)c->counts[RAYS];
    fprintf(file, "%s%-*s %11" PRIu64 " %11.3g %9" PRIu64 " %10.1f%% %12.1f%% %11" PRIu64 "  %s\n", indent,
            18 - (int)strlen(indent), label, c->counts[RAYS], c->worst.verdict.error, c->counts[FAULTY],
            (double)c->counts[FORCED_HITS] * per_cent, (double)c->counts[FORCED_MISSES] * per_cent,
            c->counts[UNRESOLVED],
            !passed                 ? "FAIL"
            : c->counts[FAULTY] > 0 ? "excused"
                                    : "pass");
}

void write_overview(FILE *file, const results *r, bool every_family) {
    write_settings(file, r);
    fprintf(file, "%-18s %11s %11s %9s %11s %13s %11s\n", "shape, family", "rays", "worst error", "faults",
            "forced hits", "forced misses", "unresolved");
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        cell total = total_of(r, kind);
        if (total.counts[RAYS] > 0) {
            write_row(file, "", shape_name(kind), &total, shape_passes(r, kind));
        }
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0 &&
                (every_family || source >= SOURCE_WALK || !cell_passes(r, kind, source))) {
                write_row(file, "  ", source_name(source), &r->cells[kind][source],
                          cell_passes(r, kind, source));
            }
        }
    }
}

group *failures_to_show(const results *r, size_t *count) {
    size_t all = 0;
    group *failures = distinct_groups(&r->groups, &all);
    *count = 0;
    for (size_t i = 0; i < all; i++) {
        if (!shape_passes(r, failures[i].plainest.shape.kind)) {
            failures[(*count)++] = failures[i];
        }
    }
    return failures;
}

void write_failure(FILE *file, const group *failures, size_t which) {
    const group *g = &failures[which];
    bool first_of_shape = true;
    for (size_t i = 0; i < which; i++) {
        first_of_shape &= failures[i].plainest.shape.kind != g->plainest.shape.kind;
    }
    char words[512];
    describe_group(g, words, sizeof words);
    fprintf(file, "%s%zu. %s: %s (%" PRIu64 " %s)\n",
            which == 0 ? "\nFailures, the most ordinary first:\n" : "", which + 1,
            shape_name(g->plainest.shape.kind), words, g->count, g->count == 1 ? "ray" : "rays");
    if (which < 3 || first_of_shape || is_incident(g->plainest.verdict.fault)) {
        write_finding(file, &g->plainest);
    }
    if (is_incident(g->plainest.verdict.fault)) {
        fputs("  Some of this shape's rays were not run after that.\n", file);
    }
}

// For a cell, or a shape's total.
static void write_trouble(FILE *file, rg_kind kind, const cell *c) {
    const finding *worst = &c->worst;
    if (c->counts[FAULTY] > 0) {
        fprintf(file, "\nThe worst %s ray (%s, number %" PRIu64 ", %s call): the kernel %s\n",
                shape_name(kind), source_name(worst->source), worst->index, FORM_NAMES[worst->form],
                fault_words(worst->verdict.fault));
        write_finding(file, worst);
    }
    if (is_finding(&c->first_newly_gross)) {
        fprintf(file,
                "\n%s: %" PRIu64
                " rays that were right in the baseline are now grossly wrong, such as this one\n",
                shape_name(kind), c->counts[NEWLY_GROSS]);
        write_finding(file, &c->first_newly_gross);
    }
    if (c->counts[UNDECIDED] > 0) {
        fprintf(file, "\n%s: the oracle could not decide %" PRIu64 " rays, such as this one\n",
                shape_name(kind), c->counts[UNDECIDED]);
        write_finding(file, &c->first_undecided);
    }
}

static void write_if_nothing_proved(FILE *file, const results *r, rg_kind kind) {
    if (proves_nothing(r, kind)) {
        fprintf(file, "\n%s: this run proves nothing: %s\n", shape_name(kind), proves_nothing(r, kind));
    }
}

void write_cell_trouble(FILE *file, const results *r, rg_kind kind, int source) {
    write_trouble(file, kind, &r->cells[kind][source]);
    write_if_nothing_proved(file, r, kind);
}

void write_worst(FILE *file, const results *r) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        if (!shape_passes(r, kind)) {
            cell total = total_of(r, kind);
            write_trouble(file, kind, &total);
            write_if_nothing_proved(file, r, kind);
        }
    }
}

static void write_quarrel(FILE *file, const results *r, dispute kind, const quarrel *q) {
    const finding *f = &q->first;
    char *words = dispute_words(kind, r->run.kernel, r->run.rival);
    fprintf(file, "\n%s, %s ray number %" PRIu64 ": %s\n", shape_name(f->shape.kind), source_name(f->source),
            f->index, words);
    free(words);
    if (f->shape.kind <= RG_LAST_SIMPLE) {
        write_scene(file, "scene", &f->shape);
    }
    fputs("  ray    ", file);
    write_ray(file, &f->ray, true);
    write_hit(file, "first", &f->given);
    write_hit(file, "rival", &q->rival.given);
    if (q->rival.verdict.fault != FAULT_NONE) {
        fprintf(file, "  The rival %s%s%s.\n", fault_words(q->rival.verdict.fault),
                *q->rival.detail ? ": " : "", q->rival.detail);
    }
}

void write_disputes(FILE *file, const results *r) {
    if (!r->run.rival) {
        return;
    }
    fprintf(file, "\nAgainst the rival, %s:\n%30s %27s\n%-18s %11s %13s %13s %12s %12s %11s\n", r->run.rival,
            "", "excused by rounding", "shape", "the same", "t or normal", "hit or miss", "first wrong",
            "rival wrong", "both wrong");
    for (rg_kind shape = RG_SPHERE; shape < RG_KIND_COUNT; shape++) {
        const uint64_t *n = r->contests[shape].counts;
        if (total_of(r, shape).counts[RAYS] > 0) {
            fprintf(file,
                    "%-18s %11" PRIu64 " %13" PRIu64 " %13" PRIu64 " %12" PRIu64 " %12" PRIu64 " %11" PRIu64
                    "\n",
                    shape_name(shape), n[0], n[1], n[2], n[3], n[4], n[5]);
        }
    }
    // One example of each kind.
    for (dispute kind = EXCUSED_VALUES; kind < DISPUTE_KINDS; kind++) {
        for (rg_kind shape = RG_SPHERE; shape < RG_KIND_COUNT; shape++) {
            if (is_finding(&r->contests[shape].examples[kind].first)) {
                write_quarrel(file, r, kind, &r->contests[shape].examples[kind]);
                break;
            }
        }
    }
}

static void write_standing(FILE *file, const results *r, rg_kind kind, int source) {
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
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            const fault_summary *recorded = &r->exceptions[kind][source].summary;
            if (recorded->faults > 0) {
                fprintf(file, "%s  %s %s: %" PRIu64 " faults and an error of %.3g; ",
                        count++ == 0 ? "\nRecorded exceptions:\n" : "", shape_name(kind), source_name(source),
                        recorded->faults, recorded->error);
                write_standing(file, r, kind, source);
            }
        }
    }
    return count;
}

static void write_weak_families(FILE *file, const results *r) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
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
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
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
