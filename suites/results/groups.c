#include "groups.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

// With fewer failures than this, a trait that they all share may be chance.
enum { ENOUGH_FOR_TRAITS = 12, ENOUGH_FOR_SIGNS = 30 };

static const unsigned UNUSUAL = (1U << UNUSUAL_TRAITS) - 1;

static int key_of(const finding *f) {
    return __builtin_ctz((f->features.traits & UNUSUAL) | 1U << UNUSUAL_TRAITS);
}

group group_of(const finding *failure) {
    const ray_features *at = &failure->features;
    return (group){1, at->traits, at->distance, at->offset, at->size, at->size, *failure};
}

static void absorb(group *total, const group *part) {
    if (total->count == 0) {
        *total = *part;
        return;
    }
    total->count += part->count;
    total->always &= part->always;
    total->least_distance = fmin(total->least_distance, part->least_distance);
    total->least_offset = fmin(total->least_offset, part->least_offset);
    total->least_size = fmin(total->least_size, part->least_size);
    total->most_size = fmax(total->most_size, part->most_size);
    if (is_plainer(&part->plainest, &total->plainest)) {
        total->plainest = part->plainest;
    }
}

void add_group(group_table *table, const group *part) {
    const finding *f = &part->plainest;
    absorb(&table->slots[((int)f->shape.kind * FAULT_COUNT + (int)f->verdict.fault) * (UNUSUAL_TRAITS + 1) +
                         key_of(f)],
           part);
}

// The traits that seem to cause the group's failures.
static unsigned conditions_of(const group *g) {
    if (g->count >= ENOUGH_FOR_SIGNS) {
        return g->always;
    }
    unsigned credible = g->count >= ENOUGH_FOR_TRAITS ? UNUSUAL : (1U << key_of(&g->plainest)) & UNUSUAL;
    return g->always & credible;
}

static bool explains(const group *general, const group *special) {
    return general->plainest.shape.kind == special->plainest.shape.kind &&
           general->plainest.verdict.fault == special->plainest.verdict.fault &&
           (conditions_of(general) & ~special->always) == 0;
}

static int plainest_first(const void *a, const void *b) {
    const finding *first = &((const group *)a)->plainest;
    const finding *second = &((const group *)b)->plainest;
    return (int)is_plainer(second, first) - (int)is_plainer(first, second);
}

group *distinct_groups(const group_table *table, size_t *count) {
    group *list = zeroed(GROUP_SLOTS, sizeof *list);
    size_t filled = 0;
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        if (table->slots[i].count > 0) {
            list[filled++] = table->slots[i];
        }
    }
    for (size_t general = filled; general-- > 0;) {
        for (size_t special = 0; special < filled && list[general].count > 0; special++) {
            if (special != general && list[special].count > 0 && explains(&list[general], &list[special])) {
                absorb(&list[general], &list[special]);
                list[special].count = 0;
            }
        }
    }
    *count = 0;
    for (size_t i = 0; i < filled; i++) {
        if (list[i].count > 0) {
            list[(*count)++] = list[i];
        }
    }
    qsort(list, *count, sizeof *list, plainest_first);
    return list;
}

// To one significant digit.
static double about(double x) {
    char text[32];
    snprintf(text, sizeof text, "%.0e", x);
    return strtod(text, nullptr);
}

static void describe_trait(const group *g, trait t, char *text, size_t size) {
    rg_kind kind = g->plainest.shape.kind;
    bool flat = entry_of(kind)->weak == ALONG_SURFACE;
    static const char *const FIXED[UNUSUAL_TRAITS] = {
        [TRAIT_NONUNIT] = "when the direction is not of unit length",
        [TRAIT_TMIN] = "when t_min is above 0",
        [TRAIT_NEGATIVE_TMIN] = "when t_min is negative",
        [TRAIT_REVERSED] = "when t_min is above t_max",
        [TRAIT_DEGENERATE] = "when the shape is degenerate",
        [TRAIT_COHERENT] = "when `coherent` is set",
        [TRAIT_FURTHER_BATCH] = "in batches of some lengths or alignments",
        [TRAIT_TMAX] = "when t_max is finite",
        [TRAIT_FLAT] = "when the box is flat",
        [TRAIT_ZERO_COMPONENT] = "when a direction component is 0"};
    if (FIXED[t]) {
        append_text(text, size, ", %s", FIXED[t]);
    } else if (t == TRAIT_FAR && kind == RG_SPHERE) {
        append_text(text, size, ", from beyond about %g radii", about(2 * g->least_distance));
    } else if (t == TRAIT_FAR) {
        append_text(text, size, ", from beyond about %g times its smallest dimension",
                    about(g->least_distance));
    } else if (t == TRAIT_TINY) {
        append_text(text, size, ", at sizes below about %g", about(g->most_size));
    } else if (t == TRAIT_HUGE) {
        append_text(text, size, ", at sizes above about %g", about(g->least_size));
    } else if (t == TRAIT_OFFSET) {
        append_text(text, size, ", more than about %g sizes from (0, 0, 0)", about(g->least_offset));
    } else if (t == TRAIT_ALONG_AXIS) {
        append_text(text, size, ", when the ray runs along the %s", flat ? "surface" : "axis");
    } else {
        append_text(text, size, ", when the ray %s",
                    rg_is_simple_sheet(kind) ? "meets the back" : "starts inside or on the surface");
    }
}

void describe_group(const group *g, char *text, size_t size) {
    unsigned conditions = conditions_of(g);
    snprintf(text, size, "%s", fault_words(g->plainest.verdict.fault));
    for (trait t = 0; t < UNUSUAL_TRAITS; t++) {
        if (conditions >> t & 1) {
            describe_trait(g, t, text, size);
        }
    }
    const char *joint = ", when";
    for (int sign = 0; sign < 6; sign++) {
        if (conditions >> (TRAIT_SIGNS + sign) & 1) {
            append_text(text, size, "%s d%c %c 0", joint, 'x' + sign / 2, sign % 2 ? '<' : '>');
            joint = " and";
        }
    }
}
