#include "vocabulary.h"

#include "base/spelling.h"

#include <strings.h>

#define POINT(name) {name, 3, false}
#define DIRECTION(name) {name, 3, true}
#define LENGTH(name) {name, 1, false}
#define NUMBER(name) {name, 1, true}

typedef struct entry {
    const char *name;
    shape_field fields[5];
} entry;

static const entry SHAPES[RG_KIND_COUNT] = {
    [RG_NO_SHAPE] = {"none", {{nullptr}}},
    [RG_SPHERE] = {"sphere", {POINT("centre"), LENGTH("radius")}},
    [RG_PLANE] = {"plane", {POINT("point"), DIRECTION("normal")}},
    [RG_BOX] = {"box", {POINT("min"), POINT("max")}},
    [RG_INFINITE_CYLINDER] = {"infinite_cylinder", {POINT("point"), DIRECTION("axis"), LENGTH("radius")}},
    [RG_CYLINDER] = {"cylinder", {POINT("a"), POINT("b"), LENGTH("radius")}},
    [RG_CAPSULE] = {"capsule", {POINT("a"), POINT("b"), LENGTH("radius")}},
    [RG_TRIANGLE] = {"triangle", {POINT("a"), POINT("b"), POINT("c")}},
    [RG_TORUS] = {"torus", {POINT("centre"), LENGTH("major"), LENGTH("minor")}},
    [RG_CONE] = {"cone", {POINT("apex"), POINT("base"), LENGTH("radius")}},
    [RG_INFINITE_CONE] = {"infinite_cone", {POINT("apex"), DIRECTION("axis"), NUMBER("degrees")}},
    [RG_ROUNDED_BOX] = {"rounded_box", {POINT("min"), POINT("max"), LENGTH("radius")}},
    [RG_ROUNDED_CYLINDER] = {"rounded_cylinder",
                             {POINT("a"), POINT("b"), LENGTH("radius"), LENGTH("rounding")}},
    [RG_COMPOSITION] = {"composition", {{nullptr}}},
    [RG_MESH] = {"mesh", {{nullptr}}},
};

static const entry OPERATIONS[RG_OPERATION_COUNT] = {
    [RG_NOISE] = {"noise", {LENGTH("wavelength"), LENGTH("amplitude"), NUMBER("octaves")}},
    [RG_CUSTOM] = {"custom", {{nullptr}}},
    [RG_UNION] = {"union", {{nullptr}}},
    [RG_INTERSECTION] = {"intersection", {{nullptr}}},
    [RG_DIFFERENCE] = {"difference", {{nullptr}}},
    [RG_SMOOTH_UNION] = {"smooth_union", {LENGTH("radius")}},
    [RG_SMOOTH_INTERSECTION] = {"smooth_intersection", {LENGTH("radius")}},
    [RG_SMOOTH_DIFFERENCE] = {"smooth_difference", {LENGTH("radius")}},
    [RG_COMPLEMENT] = {"complement", {{nullptr}}},
    [RG_TRANSLATE] = {"translate", {POINT("by")}},
    [RG_ROTATE] = {"rotate", {DIRECTION("axis"), NUMBER("degrees")}},
    [RG_REFLECT] = {"reflect", {DIRECTION("normal")}},
    [RG_SCALE] = {"scale", {NUMBER("factor")}},
    [RG_OFFSET] = {"offset", {LENGTH("by")}},
    [RG_ANNULUS] = {"annulus", {LENGTH("half_thickness")}},
    [RG_ELONGATE] = {"elongate", {POINT("by")}},
    [RG_REPEAT] = {"repeat", {POINT("period"), DIRECTION("count")}},
    [RG_BLUR] = {"blur", {LENGTH("by")}},
    [RG_DISPLACE] = {"displace", {LENGTH("wavelength"), LENGTH("amplitude"), NUMBER("octaves")}},
};

static const entry *entry_of(const rg_node *node) {
    return node->operation == RG_LEAF ? &SHAPES[node->kind] : &OPERATIONS[node->operation];
}

const shape_field *shape_fields(rg_kind kind) {
    return SHAPES[kind].fields;
}
const shape_field *node_fields(const rg_node *node) {
    return entry_of(node)->fields;
}
const char *shape_name(rg_kind kind) {
    return SHAPES[kind].name;
}
const char *node_name(const rg_node *node) {
    return entry_of(node)->name;
}

int shape_number_count(rg_kind kind) {
    int count = 0;
    for (const shape_field *field = shape_fields(kind); field->name; field++) {
        count += field->numbers;
    }
    return count;
}

// The shapes, and then the operations, that a file can name. It cannot name code to run.
static bool is_nameable(int number, rg_node *node) {
    *node = number < RG_KIND_COUNT ? (rg_node){RG_LEAF, .kind = (rg_kind)number}
                                   : (rg_node){.operation = (rg_operation)(number - RG_KIND_COUNT + 1)};
    return node->kind != RG_COMPOSITION && node->operation != RG_CUSTOM;
}

static bool find_among(int count, const char *name, rg_node *node, problem *why) {
    const char *names[RG_KIND_COUNT + RG_OPERATION_COUNT];
    size_t known = 0;
    for (int i = RG_SPHERE; i < count; i++) {
        if (is_nameable(i, node) && strcasecmp(name, names[known++] = node_name(node)) == 0) {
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
