#include "overview.h"

#include "base/text.h"
#include "formats/vocabulary.h"

#include <inttypes.h>
#include <stdlib.h>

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
    fprintf(file, strtod(text, nullptr) == limit ? "%s%g" : "%s%.17g", before, limit);
}

void write_range(FILE *file, const working_range *range) {
    write_limit(file, "--sizes ", range->min_size);
    write_limit(file, ":", range->max_size);
    write_limit(file, " --max-distance ", range->max_distance);
    write_limit(file, " --max-offset ", range->max_offset);
}

static const char *verdict_word(const cell *c, bool passed) {
    if (!passed) {
        return "FAIL";
    }
    return c->counts[FAULTY] > 0 ? "excused" : "pass";
}

static void write_row(FILE *file, const char *indent, const char *label, const cell *c, bool passed) {
    double per_cent = 100 / (double)c->counts[RAYS];
    fprintf(file, "%s%-*s %11" PRIu64 " %11.3g %9" PRIu64 " %10.1f%% %12.1f%% %11" PRIu64 "  %s\n", indent,
            18 - (int)strlen(indent), label, c->counts[RAYS], c->worst.verdict.error, c->counts[FAULTY],
            (double)c->counts[FORCED_HITS] * per_cent, (double)c->counts[FORCED_MISSES] * per_cent,
            c->counts[UNRESOLVED], verdict_word(c, passed));
}

void write_overview(FILE *file, const results *r, bool every_family) {
    write_settings(file, r);
    fprintf(file, "%-18s %11s %11s %9s %11s %13s %11s\n", "shape, family", "rays", "worst error", "faults",
            "forced hits", "forced misses", "unresolved");
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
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
