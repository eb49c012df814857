// Quadrics, optical surfaces, and the shapes that are given by their edges.
#include "box_meshes.h"

TestSuite(quadrics, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define ELLIPSOID "{'shape': 'ellipsoid', 'centre': [0, 0, 0], 'radii': [3, 1, 1]}"
#define HYPERBOLOID "{'shape': 'quadric', 'coefficients': [1, 1, -1, 0, 0, 0, 0, 0, 0, -0.25]}"
#define SLANTED                                                                                              \
    "{'shape': 'oriented_box', 'centre': [0, 0, 0], 'u': [1, 0.5, 0], 'v': [0, 1, 0], 'w': [0, 0.25, 1]}"
#define SWEPT "{'shape': 'rounded_triangle', 'a': [0, 0, 0], 'b': [4, 0, 0], 'c': [0, 4, 0], 'radius': 0.5}"
#define TILE "{'shape': 'parallelogram', 'corner': [0, 0, 2], 'u': [1, 0, 0], 'v': [1, 1, 0]}"
#define MIRROR(c, k)                                                                                         \
    "{'shape': 'conic', 'vertex': [0, 0, 0], 'axis': [0, 0, 1], 'curvature': " #c ", 'conic': " #k           \
    ", 'aperture': 10}"

Test(quadrics, hits_known_by_construction) {
    const struct {
        const char *scene;
        rg_vec3 origin, direction;
        double t;
    } cases[] = {
        {MIRROR(0.05, -1), at(4, 0, 20), at(0, 0, -1), 19.6}, // No quadratic term.
        {MIRROR(0, -1), at(4, 0, 20), at(0, 0, -1), 20},
        {MIRROR(1, -2), at(0.75, 0, -20), at(0, 0, 1), 20.25}, // Through the other sheet first.
        {MIRROR(0.2, 0), at(3, 0, 20), at(0, 0, -1), 19},      // Through the far half of the sphere first.
        {MIRROR(0.05, -1), at(10.001, 0, 20), at(0, 0, -1), INFINITY},
        {HYPERBOLOID, at(0, 0, -0.25), at(1, 0, 1), 0.625}, // Along an asymptote, from inside.
        {ELLIPSOID, at(1.8, 5, 0), at(0, -1, 0), 4.2},
        {SWEPT, at(2, -0.3, 3), at(0, 0, -1), 2.6},
        {SLANTED, at(0.5, 9, 0), at(0, -1, 0), 7.75},
        {TILE, at(1.5, 0.75, 5), at(0, 0, -1), 3},
        {TILE, at(0.5, 0.75, 5), at(0, 0, -1), INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rg_shape shape = scene("%s", cases[i].scene);
        rg_ray ray = rg_make_ray(cases[i].origin, cases[i].direction);
        const rg_hit hits[] = {rg_first_hit(&shape, &ray), true_hit(test_oracle(), &shape, &ray)};
        for (size_t k = 0; k < COUNT_OF(hits); k++) {
            cr_expect(isinf(cases[i].t) ? hits[k].status == RG_MISS : fabs(hits[k].t - cases[i].t) < 1e-5,
                      "case %zu, answer %zu: %.9g", i, k, hits[k].t);
        }
    }
}

Test(quadrics, they_are_parts_of_compositions) {
    static const char *const SCENES[] = {
        "{'shape': 'difference', 'parts': [" ELLIPSOID ", " HYPERBOLOID "]}",
        "{'shape': 'intersection', 'parts': [" SLANTED ", " SWEPT "]}",
        "{'shape': 'rotate', 'axis': [1, 2, 3], 'degrees': 40, 'part': {'shape': 'union', 'parts': [" SWEPT
        ", " ELLIPSOID "]}}",
        "{'shape': 'offset', 'by': 0.25, 'part': " ELLIPSOID "}",
        "{'shape': 'union', 'parts': [" SLANTED ", " TILE ", " MIRROR(0.05, -1) "]}",
    };
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        put_scene_file(SCENES[i]);
        step("raygauge verify scene.json --rays %d", SANITIZED ? 32 : 256);
    }
}

Test(quadrics, the_usual_faults_are_caught) {
    static const char *const FLAWS[][3] = {
        {"quadric", "(span){{c / q}, {q / a}}", "(span){{(-b - sqrt(b * b - a * c)) / a}, {q / a}}"},
        {"conic", "(span){{c / q}, {q / a}}", "(span){{(-b - sqrt(b * b - a * c)) / a}, {q / a}}"},
        {"conic", "level >= 0 &&", "(level >= 0 || k < -1) &&"}};
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        put_edited("k.c", SOURCE_FOLDER "/suites/tests/kernels/right.c", FLAWS[i][1], FLAWS[i][2]);
        expect_status(1,
                      shell("raygauge verify --kernel k.c --cflags -O0 --shape %s --rays 2048", FLAWS[i][0]));
    }
}

Test(quadrics, a_shape_that_is_not_there_is_refused_by_its_field) {
    static const char *const SCENES[][2] = {
        {"{'shape': 'ellipsoid', 'centre': [0, 0, 0], 'radii': [1, 0, 1]}",
         "ellipsoid: the radii must be positive"},
        {"{'shape': 'quadric', 'coefficients': [1, 1, 1, 0, 0, 0, 0, 0, 0, 1]}",
         "the coefficients give an empty quadric"},
        {"{'shape': 'quadric', 'coefficients': [1, 1, 1, 0, 0, 0, 2, 0, 0, 1]}",
         "the coefficients give an empty quadric"},
        {"{'shape': 'conic', 'vertex': [0, 0, 0], 'axis': [0, 0, 1], 'curvature': 1, 'conic': 0, 'aperture': 0}",
         "the aperture must be positive"},
        {"{'shape': 'oriented_box', 'centre': [0, 0, 0], 'u': [1, 0, 0], 'v': [0, 1, 0], 'w': [1, 1, 0]}",
         "u, v and w must not lie in one plane"}};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        put_scene_file(SCENES[i][0]);
        expect_in(expect_status(2, shell("raygauge verify scene.json"))->err, SCENES[i][1]);
    }
}
