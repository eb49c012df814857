#include "migration.h"

// Version 1 had fewer traits before the six bits for the direction's signs.
static void move_sign_bits(unsigned *traits) {
    enum { FIRST_SIGN = TRAIT_FROM_INSIDE + 1 };
    unsigned signs = *traits >> FIRST_SIGN & 0x3f;
    *traits = *traits % (1 << FIRST_SIGN) | signs << TRAIT_SIGNS;
}

static void migrate_finding(finding *f) {
    move_sign_bits(&f->features.traits);
}

static void migrate_exceptions(exception_list *exceptions) {
    for (size_t i = 0; i < exceptions->count; i++) {
        exceptions->items[i].lacks_rays = true;
    }
}

void migrate_results(verify_file *file) {
    migrate_exceptions(&file->exceptions);
    for (size_t i = 0; i < file->cells.count; i++) {
        migrate_finding(&file->cells.items[i].worst);
        migrate_finding(&file->cells.items[i].first_undecided);
    }
    for (size_t i = 0; i < file->groups.count; i++) {
        move_sign_bits(&file->groups.items[i].always);
        migrate_finding(&file->groups.items[i].plainest);
    }
    for (size_t i = 0; i < file->rival_by_shape.count; i++) {
        for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
            migrate_finding(&file->rival_by_shape.items[i].examples[kind].first);
            migrate_finding(&file->rival_by_shape.items[i].examples[kind].rival);
        }
    }
}

void migrate_baseline(baseline_file *file) {
    static const char *const LATER_FAMILIES[] = {"intervals", "coherent", "degenerate", "trees",
                                                 "scaled-seams"};
    migrate_exceptions(&file->exceptions);
    for (size_t i = 0; i < COUNT_OF(LATER_FAMILIES); i++) {
        APPEND(file->unknown_families, utf8_copy(LATER_FAMILIES[i]));
    }
}
