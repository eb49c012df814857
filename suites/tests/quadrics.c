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

Test(quadrics, rays_at_apexes_rims_and_seams_are_inside_the_bound) {
    const struct {
        rg_shape shape;
        rg_vec3 origin, direction;
    } cases[] = {
        // F underflows this near the apex.
        {rg_make_quadric((const float[10]){6, 0, -2}), at(-0x1.ef2d1p-84, 0, 0),
         at(0x1.3e69aep-2, -0x1.c893b8p-2, 0x1.adbf06p-1)},
        // Just past the rim of a needle, where the radius hardly changes.
        {rg_make_conic(at(-0.620804012, 0.153046235, -0.768751979), at(0.62086612, -0.153061524, 0.768828571),
                       59907.0547F, -0.999991655F, 0.0057785376F),
         at(0x1.3f7092p-1, -0x1.2fcfa8p-3, 0x1.88ee46p-1), at(0x1.9509cp-1, -0x1.246a5ep-1, -0x1.c0a8d2p-3)},
        // Along the asymptote of a nearly flat hyperboloid.
        {rg_make_conic(at(-0.290710002, 0.696240008, 0.180399999), at(1.61004043, -0.901174664, -0.456526011),
                       30, -50000, 0.2F),
         at(-0x1.e00d1cp-5, 0x1.f273d6p-1, 0x1.ce4d66p-2), at(-0x1.06ebbp-1, -0x1.3a2f8cp-1, -0x1.331704p-1)},
        // Two edges of a sliver are equally near, to rounding.
        {rg_make_rounded_triangle(at(-0.191152662, 0, 0), at(0.19, 0, 0), at(-0.191152662, -6e-5, 0), 0.8F),
         at(0, 0, 0), at(-0x1.fdee14p-1, -0x1.4f8b58p-15, 0x1.6ff196p-4)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rg_ray ray = rg_make_ray(cases[i].origin, cases[i].direction);
        answer given = {rg_first_hit(&cases[i].shape, &ray), HAS_RG_HIT};
        cr_expect_eq(verdict_on((rules){}, cases[i].shape, ray, given).fault, FAULT_NONE, "case %zu", i);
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
