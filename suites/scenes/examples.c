#include "examples.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "generated_meshes.h"

#include <stdlib.h>

static const char PREFIX[] = "example:";

const char *const EXAMPLE_NAMES[] = {"csg", "drilled", "balls", "blend", "noisy", nullptr};

static const char CSG[] =
    "{\"shape\": \"difference\", \"parts\": [{\"shape\": \"intersection\", \"parts\": ["
    "{\"shape\": \"box\", \"min\": [-1, -1, -1], \"max\": [1, 1, 1]},"
    "{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 1.35}]},"
    "{\"shape\": \"infinite_cylinder\", \"point\": [0, 0, 0], \"axis\": [1, 0, 0], \"radius\": 0.5},"
    "{\"shape\": \"infinite_cylinder\", \"point\": [0, 0, 0], \"axis\": [0, 1, 0], \"radius\": 0.5},"
    "{\"shape\": \"infinite_cylinder\", \"point\": [0, 0, 0], \"axis\": [0, 0, 1], \"radius\": 0.5}]}";

static const char NOISY[] =
    "{\"shape\": \"displace\", \"wavelength\": 0.5, \"amplitude\": 0.06, \"octaves\": 2, \"part\": "
    "{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 0.9}}";

// Of about this radius, within the cube from -1 to 1.
static json_t *scattered_balls(rng *d, uint64_t count, double radius) {
    json_t *balls = json_array();
    for (uint64_t i = 0; i < count; i++) {
        v3 c = v3_scaled(in_cube(d), 1 - radius);
        json_array_append_new(balls, json_pack("{ss s[fff] sf}", "shape", "sphere", "centre", c.x, c.y, c.z,
                                               "radius", radius * uniform(d, 0.7, 1.3)));
    }
    return balls;
}

static json_t *combined(const char *operation, json_t *parts) {
    return json_pack("{ss so}", "shape", operation, "parts", parts);
}

// On a coarse grid, so that faces often coincide.
static double grid_number(rng *d, int least, int most) {
    return (least + one_of(d, most - least + 1)) / 4.0;
}

static bool is_named(const shape_field *field, const char *names) {
    char *word = formatted(" %s ", field->name);
    bool named = strstr(names, word) != nullptr;
    free(word);
    return named;
}

static double random_number(rng *d, const rg_node *node, const shape_field *field, int index,
                            const float *earlier) {
    static const double ANGLES[] = {90, 180, -90, 45, 30, 17};
    if (is_named(field, " degrees ")) {
        return ANGLES[node->operation == RG_LEAF ? 3 + one_of(d, 3) : one_of(d, 6)];
    }
    if (is_named(field, " count octaves ")) {
        return 1 + one_of(d, 2);
    }
    if (is_named(field, " axis normal ")) {
        return one_in(d, 2) ? 0 : grid_number(d, -2, 2);
    }
    if (is_named(field, " b base max ")) {
        if (is_named(field, " max ")) {
            return earlier[index] + grid_number(d, 1, 6);
        }
        return earlier[index] + (one_in(d, 2) ? 0 : grid_number(d, -4, 4));
    }
    if (field->numbers == 3) {
        return grid_number(d, node->operation == RG_ELONGATE ? 0 : -3, node->operation == RG_REPEAT ? 6 : 2);
    }
    bool small =
        is_named(field, " by rounding minor half_thickness amplitude ") || node->kind == RG_ROUNDED_BOX;
    return small ? grid_number(d, node->operation == RG_OFFSET ? -1 : 1, 2) / 4
                 : grid_number(d, is_named(field, " factor wavelength ") ? 2 : 1, 5);
}

static rg_node random_choice(rng *d, int depth, bool exact_only) {
    if (depth == 0) {
        static const rg_kind EXACT[] = {
            RG_BOX,      RG_BOX,      RG_BOX,     RG_SPHERE, RG_SPHERE,
            RG_CYLINDER, RG_CYLINDER, RG_CAPSULE, RG_PLANE,  RG_INFINITE_CYLINDER};
        static const rg_kind CURVED[] = {RG_TORUS, RG_CONE, RG_INFINITE_CONE, RG_ROUNDED_BOX,
                                         RG_ROUNDED_CYLINDER};
        bool is_curved = !exact_only && one_in(d, 4);
        return (rg_node){RG_LEAF, .kind = is_curved ? CURVED[one_of(d, COUNT_OF(CURVED))]
                                                    : EXACT[one_of(d, COUNT_OF(EXACT))]};
    }
    static const rg_operation EXACT[] = {RG_UNION,      RG_UNION,      RG_UNION,        RG_DIFFERENCE,
                                         RG_DIFFERENCE, RG_DIFFERENCE, RG_INTERSECTION, RG_TRANSLATE,
                                         RG_ROTATE,     RG_SCALE};
    rg_operation any = (rg_operation)(RG_UNION + one_of(d, RG_TRANSFORM - RG_UNION));
    if (exact_only) {
        static const rg_operation RARER[2][2] = {{RG_REPEAT, RG_REFLECT}, {RG_ANNULUS, RG_OFFSET}};
        any = RARER[depth == 1][one_in(d, 2)];
    }
    return (rg_node){.operation = one_in(d, exact_only ? 4 : 2) ? any : EXACT[one_of(d, COUNT_OF(EXACT))]};
}

static json_t *random_node(rng *d, int depth, bool exact_only) {
    rg_node node = random_choice(d, depth, exact_only);
    node.parts = node.operation == RG_LEAF ? nullptr : &node;
    node.part_count = node.parts != nullptr;
    do {
        float *numbers = node.as.numbers;
        for (const shape_field *field = node_fields(&node); field->name; numbers += field++->numbers) {
            for (int i = 0; i < field->numbers; i++) {
                numbers[i] = (float)random_number(d, &node, field, i, node.as.numbers);
            }
        }
    } while (rg_node_problem(&node));
    json_t *scene = json_pack("{ss}", "shape", node_name(&node));
    const float *n = node.as.numbers;
    for (const shape_field *field = node_fields(&node); field->name; n += field++->numbers) {
        json_object_set_new(scene, field->name, field_to_json(field, n));
    }
    if (node.operation >= RG_COMPLEMENT) {
        json_object_set_new(scene, "part", random_node(d, depth - 1, exact_only));
    } else if (node.parts) {
        json_t *parts = json_array();
        for (int i = 2 + one_of(d, 2); i > 0; i--) {
            json_array_append_new(parts, random_node(d, one_of(d, depth), exact_only));
        }
        json_object_set_new(scene, "parts", parts);
    }
    return scene;
}

static bool is_numbered(const char *name, const char *stem, uint64_t *number) {
    char *end = nullptr;
    if (strncmp(name, stem, strlen(stem)) != 0) {
        return false;
    }
    *number = strtoull(name + strlen(stem), &end, 10);
    return *end == '\0' && end > name + strlen(stem) && name[strlen(stem)] != '-';
}

static json_t *example_json(const char *name) {
    rng d = make_rng(0, UINT64_MAX - 2, 0);
    uint64_t number = 4096;
    if (strcmp(name, "csg") == 0 || strcmp(name, "noisy") == 0) {
        return json_loads(*name == 'c' ? CSG : NOISY, 0, nullptr);
    }
    if (strcmp(name, "drilled") == 0) {
        json_t *solid = combined("union", scattered_balls(&d, 50, 0.25));
        json_t *parts = scattered_balls(&d, 10, 0.35);
        json_array_insert_new(parts, 0, solid);
        return combined("difference", parts);
    }
    if (strcmp(name, "blend") == 0) {
        return json_pack("{ss sf so}", "shape", "smooth_union", "radius", 0.25, "parts",
                         scattered_balls(&d, 8, 0.4));
    }
    if (strcmp(name, "balls") == 0 ||
        (is_numbered(name, "balls-", &number) && number >= 1 && number <= 1000000)) {
        // However many there are, they fill about a sixteenth of the cube.
        double side = 1;
        while (side * side * side < (double)number) {
            side++;
        }
        return combined("union", scattered_balls(&d, number, 0.5 / side));
    }
    if (is_numbered(name, "random-", &number)) {
        d = make_rng(number, UINT64_MAX - 2, 1);
        int depth = 2 + one_of(&d, 3);
        return random_node(&d, depth, number % 2 == 0);
    }
    return nullptr;
}

bool make_example(const char *name, rg_shape *shape, problem *why) {
    uint64_t triangles = 0;
    if (is_numbered(name, "mesh-", &triangles) && triangles >= 1 && triangles <= RG_MAX_TRIANGLES / 2) {
        *shape = make_mesh(BUMPY_BALL, triangles, 2, (v3){0});
        return !shape->problem || FAIL(why, "%s: %s", name, shape->problem);
    }
    json_t *scene = example_json(name);
    bool made =
        scene
            ? scene_from_json(scene, name, shape, why)
            : FAIL(
                  why,
                  "unknown example \"%.80s\"; they are csg, drilled, balls, blend, noisy, balls-N up to a million, mesh-N up to 50 million, and random-N",
                  name);
    json_decref(scene);
    return made;
}

static const char *example_in(const char *argument) {
    return strncmp(argument, PREFIX, strlen(PREFIX)) == 0 ? argument + strlen(PREFIX) : nullptr;
}

bool load_scene(const char *argument, rg_shape *shape, problem *why) {
    return example_in(argument) ? make_example(example_in(argument), shape, why)
                                : read_scene(argument, shape, why);
}

char *scene_name(const char *argument) {
    return example_in(argument) ? formatted("%s", example_in(argument)) : file_stem(argument);
}
