#include "vocabulary.h"

#include "base/spelling.h"

#include <strings.h>

typedef struct entry {
    const char *name;
    shape_field fields[4];
} entry;

static const entry OPERATIONS[RG_OPERATION_COUNT] = {
    [RG_NOISE] = {"noise", {LENGTH_FIELD("wavelength"), LENGTH_FIELD("amplitude"), NUMBER_FIELD("octaves")}},
    [RG_CUSTOM] = {"custom"},
    [RG_UNION] = {"union"},
    [RG_INTERSECTION] = {"intersection"},
    [RG_DIFFERENCE] = {"difference"},
    [RG_SMOOTH_UNION] = {"smooth_union", {LENGTH_FIELD("radius")}},
    [RG_SMOOTH_INTERSECTION] = {"smooth_intersection", {LENGTH_FIELD("radius")}},
    [RG_SMOOTH_DIFFERENCE] = {"smooth_difference", {LENGTH_FIELD("radius")}},
    [RG_COMPLEMENT] = {"complement"},
    [RG_TRANSLATE] = {"translate", {POINT_FIELD("by")}},
    [RG_ROTATE] = {"rotate", {DIRECTION_FIELD("axis"), NUMBER_FIELD("degrees")}},
    [RG_REFLECT] = {"reflect", {DIRECTION_FIELD("normal")}},
    [RG_SCALE] = {"scale", {NUMBER_FIELD("factor")}},
    [RG_OFFSET] = {"offset", {LENGTH_FIELD("by")}},
    [RG_ANNULUS] = {"annulus", {LENGTH_FIELD("half_thickness")}},
    [RG_ELONGATE] = {"elongate", {POINT_FIELD("by")}},
    [RG_REPEAT] = {"repeat", {POINT_FIELD("period"), DIRECTION_FIELD("count")}},
    [RG_BLUR] = {"blur", {LENGTH_FIELD("by")}},
    [RG_TRANSFORM] = {"transform", {MATRIX_FIELD("matrix")}},
    [RG_DISPLACE] = {"displace",
                     {LENGTH_FIELD("wavelength"), LENGTH_FIELD("amplitude"), NUMBER_FIELD("octaves")}},
};

const shape_field *node_fields(const rg_node *node) {
    return node->operation == RG_LEAF ? shape_fields(node->kind) : OPERATIONS[node->operation].fields;
}

const char *node_name(const rg_node *node) {
    return node->operation == RG_LEAF ? shape_name(node->kind) : OPERATIONS[node->operation].name;
}

// The shapes, and then the operations. A file cannot name code to run, and makes a composition of operations.
static bool is_nameable(int number, bool in_file, rg_node *node) {
    *node = number < RG_KIND_COUNT ? (rg_node){RG_LEAF, .kind = (rg_kind)number}
                                   : (rg_node){.operation = (rg_operation)(number - RG_KIND_COUNT + 1)};
    return !in_file || (node->kind != RG_COMPOSITION && node->operation != RG_CUSTOM);
}

static bool find_among(int count, const char *name, rg_node *node, problem *why) {
    const char *names[RG_KIND_COUNT + RG_OPERATION_COUNT];
    size_t known = 0;
    for (int i = RG_NO_SHAPE + 1; i < count; i++) {
        if (!is_nameable(i, count > RG_KIND_COUNT, node)) {
            continue;
        }
        names[known++] = node_name(node);
        if (strcasecmp(name, node_name(node)) == 0) {
            return true;
        }
    }
    return unknown_name(why, "shape", name, "the shapes are", names, known);
}

bool find_shape(const char *name, rg_kind *kind, problem *why) {
    rg_node node = {0};
    bool found = find_among(RG_KIND_COUNT, name, &node, why);
    *kind = found ? node.kind : RG_NO_SHAPE;
    return found;
}

bool find_node(const char *name, rg_node *node, problem *why) {
    return find_among(RG_KIND_COUNT + RG_OPERATION_COUNT - 1, name, node, why);
}
