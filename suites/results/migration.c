#include "migration.h"

#include "finding.h"

static bool is_version_1(const json_t *document) {
    return figure_member(document, "format_version") < 2;
}

// Version 1 had fewer traits before the bits for the direction's signs.
static void move_sign_bits(json_t *object, const char *key) {
    enum { FIRST_SIGN = TRAIT_FROM_INSIDE + 1 };
    json_t *bits = json_object_get(object, key);
    json_int_t old = json_integer_value(bits) & 0x1ffff;
    json_integer_set(bits, old % (1 << FIRST_SIGN) + (old >> FIRST_SIGN << TRAIT_SIGNS));
}

static void migrate_traits(json_t *value) {
    move_sign_bits(value, "traits");
    move_sign_bits(value, "always");
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        migrate_traits(member);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        migrate_traits(json_array_get(value, i));
    }
}

static void migrate_exceptions(json_t *document) {
    size_t i = 0;
    json_t *exception = NULL;
    json_array_foreach(json_object_get(document, "exceptions"), i, exception) {
        json_object_set_new(exception, "lacks_rays", json_true());
    }
}

void migrate_results(json_t *document) {
    if (!is_version_1(document)) {
        return;
    }
    migrate_traits(document);
    migrate_exceptions(document);
    size_t i = 0;
    json_t *cell = NULL;
    json_array_foreach(json_object_get(document, "cells"), i, cell) {

        json_object_update_new(
            cell, json_pack("{si si si}", "invalid_rays", 0, "faults_not_in_baseline", 0, "newly_gross", 0));
    }
}

void migrate_baseline(json_t *document) {
    if (is_version_1(document)) {
        migrate_exceptions(document);
        json_object_set_new(document, "unknown_families",
                            json_pack("[ssss]", "intervals", "coherent", "degenerate", "trees"));
    }
}
