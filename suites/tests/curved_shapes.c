// The torus, the cones and the rounded shapes where they are hardest: alone, and with faces that coincide.
#include "support.h"

#include "base/text.h"
#include "suites/rays/drawing.h"

#include <stdlib.h>

#define ROUNDED_CUBE "{'shape': 'rounded_box', 'min': [-1, -1, -1], 'max': [1, 1, 1], 'radius': 0.1}"
#define SOFT_CUBE "{'shape': 'rounded_box', 'min': [-1, -1, -1], 'max': [1, 1, 1], 'radius': 0.25}"
#define PUCK "{'shape': 'rounded_cylinder', 'a': [0, 0, -1], 'b': [0, 0, 1], 'radius': 1, 'rounding': 0.25}"
#define CONE "{'shape': 'cone', 'apex': [0, 0, -1], 'base': [0, 0, 1], 'radius': 2}"
#define RING "{'shape': 'torus', 'centre': [0, 0, 0], 'major': 1, 'minor': 0.25}"
#define DRILL "{'shape': 'cylinder', 'a': [0, 0, -1], 'b': [0, 0, 1], 'radius': 0.5}"
#define LESS(solid, cut) "{'shape': 'difference', 'parts': [" solid ", " cut "]}"
#define TURNED(part) "{'shape': 'rotate', 'axis': [1, 2, 3], 'degrees': 17, 'part': " part "}"

static verdict verdict_on_library(rg_shape shape, rg_ray ray) {
    return verdict_on((rules){.open_interval = true}, shape, ray,
                      (answer){rg_first_hit(&shape, &ray), HAS_RG_HIT});
}

// Along the side of the dimple that a tube leaves where it overlaps itself, and nearly through its tip. Three
// roots of the quartic meet there, on both sheets.
Test(curved, rays_along_the_dimple_of_a_torus) {
    enum { EACH = 64 };
    for (uint64_t which = 0; which < 400; which++) {
        rng d = make_rng(13, 0, which);
        float major = (float)(one_in(&d, 4) ? any_magnitude(&d, 1e-8, 1) : uniform(&d, 0.1, 1));
        rg_shape torus = rg_make_torus(at(0, 0, 0), major, 1);
        v3 tip = {0, 0, sqrt(1 - (double)major * major)};
        rg_ray rays[EACH];
        answer answers[EACH];
        for (int i = 0; i < EACH; i++) {
            double angle = uniform(&d, 0, 2 * M_PI);
            v3 side = {tip.z * cos(angle), tip.z * sin(angle), major};
            v3 direction =
                v3_scaled(v3_along(side, in_cube(&d), any_magnitude(&d, 1e-5, 1e-2)), either_sign(&d));
            v3 aim = v3_along(tip, in_cube(&d), any_magnitude(&d, 1e-8, 1e-4));
            rays[i] = rg_make_ray(v3_rounded(v3_along(aim, direction, -uniform(&d, 0, 0.5))),
                                  v3_rounded(direction));
            answers[i] = (answer){rg_first_hit(&torus, &rays[i]), HAS_RG_HIT};
        }
        verdict verdicts[EACH];
        judge(test_oracle(), &(rules){0}, &torus, EACH, rays, answers, verdicts);
        for (int i = 0; i < EACH; i++) {
            cr_assert(verdicts[i].fault == FAULT_NONE && !verdicts[i].undecided, "torus %d, ray %d: %g",
                      (int)which, i, verdicts[i].error);
        }
    }
}

Test(curved, a_walk_meets_every_crossing) {
    const struct {
        rg_shape shape;
        rg_vec3 origin;
        float crossings[5];
    } cases[] = {
        {rg_make_rounded_box(at(-100, -100, -0.05), at(100, 100, 0.05), 0.01F),
         at(-500, 0, 0),
         {400, 600, INFINITY}},
        {rg_make_torus(at(0, 0, 0), 2, 1), at(-5, 0, 0), {2, 4, 6, 8, INFINITY}},
        {rg_make_torus(at(0, 0, 0), 1, 2), at(-5, 0, 0), {2, 8, INFINITY}},
        {rg_make_torus(at(0, 0, 0), 3, 5), at(-10, 0, 4.8), {5.6F, 8.4F, 11.6F, 14.4F, INFINITY}},
        {rg_make_cone(at(0, 0, 0), at(1e-9, 0, 0), 1), at(-5, 0.5, 0), {5, 5, INFINITY}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rg_ray ray = rg_make_ray(cases[i].origin, at(1, 0, 0));
        rg_hit hit = rg_first_hit(&cases[i].shape, &ray);
        for (int n = 0; isfinite(cases[i].crossings[n]); n++) {
            cr_assert(hit.status == RG_HIT && hit.entering == (n % 2 == 0) &&
                          fabsf(hit.t / cases[i].crossings[n] - 1) <= 16 * U,
                      "case %zu, crossing %d: %.9g", i, n, hit.t);
            hit = rg_next_hit(&cases[i].shape, &ray, &hit);
        }
        cr_expect_eq(hit.status, RG_MISS, "case %zu", i);
    }
}

Test(curved, a_flush_hole_is_open) {
    static const char *const SCENES[] = {LESS(ROUNDED_CUBE, DRILL), LESS(PUCK, DRILL), LESS(CONE, DRILL)};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        rg_shape drilled = scene("%s", SCENES[i]);
        rg_ray ray = rg_make_ray(at(0.1, 0.2, 9), at(0, 0, -1));
        cr_expect_eq(rg_any_hit(&drilled, &ray), RG_MISS, "%s", SCENES[i]);
        cr_expect_eq(verdict_on((rules){0}, drilled, ray, hit_at(8)).fault, FAULT_SKIN, "%s", SCENES[i]);
        // What a march of the part would give is no answer, even where parts may be marched.
        answer marched = {{RG_HIT, 7.9998F}, .marches_parts = true};
        cr_expect_neq(verdict_on((rules){.march = rg_default_march_options()}, drilled, ray, marched).fault,
                      FAULT_NONE, "%s", SCENES[i]);
        rg_free_shape(&drilled);
    }
}

Test(curved, a_ray_that_starts_just_outside_a_part_meets_its_near_face) {
    rg_shape both = scene("{'shape': 'union', 'parts': [" RING
                          ", {'shape': 'sphere', 'centre': [50, 50, 50], 'radius': 1}]}");
    rg_ray ray = rg_make_ray(at(1, 0, 0.2501), at(0, 0, -1));
    rg_hit hit = rg_first_hit(&both, &ray);
    cr_expect(hit.entering && hit.exact && fabs(hit.t - (0.2501F - 0.25)) <= 4 * U, "%.9g", hit.t);
    rg_free_shape(&both);
}

// The second solid of each pair holds the first, and shares the face that the first is hit on from +x.
Test(curved, faces_that_coincide_leave_no_skin) {
    static const char *const PAIRS[][2] = {
        {RING, RING},
        {TURNED(RING), TURNED(RING)},
        {CONE, CONE},
        {CONE, "{'shape': 'cone', 'apex': [0, 0, -1], 'base': [0, 0, 3], 'radius': 4}"},
        {CONE, "{'shape': 'infinite_cone', 'apex': [0, 0, -1], 'axis': [0, 0, 1], 'degrees': 45}"},
        {TURNED(SOFT_CUBE), TURNED(SOFT_CUBE)},
        {SOFT_CUBE, "{'shape': 'rounded_box', 'min': [-1, -4, -1], 'max': [1, 4, 1], 'radius': 0.25}"},
        {ROUNDED_CUBE, "{'shape': 'box', 'min': [-1, -1, -1], 'max': [1, 1, 1]}"},
        {PUCK, "{'shape': 'cylinder', 'a': [0, 0, 1], 'b': [0, 0, -1], 'radius': 1}"},
        {PUCK,
         "{'shape': 'offset', 'by': 0.25, 'part': {'shape': 'cylinder', 'a': [0, 0, -0.75], 'b': [0, 0, 0.75], 'radius': 0.75}}"},
        {"{'shape': 'cone', 'apex': [0, 0, 0], 'base': [1, 1, 0], 'radius': 2}",
         "{'shape': 'plane', 'point': [2, 0, 0], 'normal': [1, 1, 0]}"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        rg_shape solid = scene("%s", PAIRS[i][0]);
        rg_shape nothing = scene(LESS("%s", "%s"), PAIRS[i][0], PAIRS[i][1]);
        shape_info s = describe_shape(&solid);
        for (uint64_t n = 0; n < 20000; n++) {
            rg_ray ray = draw_ray(
                &(ray_source){13, n % 2 ? FAMILY_AIMED : FAMILY_NONUNIT, solid.kind, &solid, FULL_RANGE}, &s,
                n);
            cr_assert_eq(rg_any_hit(&nothing, &ray), RG_MISS, "pair %zu, ray %d", i, (int)n);
        }
        rg_ray ray = rg_make_ray(at(5, 0.3, 0.1), at(-1, 0, 0));
        cr_expect_eq(verdict_on((rules){0}, nothing, ray, hit_at(rg_first_t(&solid, &ray))).fault, FAULT_SKIN,
                     "pair %zu", i);
        rg_free_shape(&solid);
        rg_free_shape(&nothing);
    }
}

// A rim or an edge is judged as the torus or the tube that it is a part of.
Test(curved, the_oracle_tells_which_roundings_coincide) {
    static const struct {
        const char *json;
        fault verdict;
    } CASES[] = {
        {LESS("{'shape': 'torus', 'centre': [0, 0, 0.75], 'major': 0.75, 'minor': 0.25}", PUCK), FAULT_SKIN},
        {LESS("{'shape': 'cylinder', 'a': [0.75, -0.5, 0.75], 'b': [0.75, 0.5, 0.75], 'radius': 0.25}",
              SOFT_CUBE),
         FAULT_SKIN},
        // This ball only touches the rim, along the circle that the ray meets.
        {LESS("{'shape': 'sphere', 'centre': [0.75, 0, 0.75], 'radius': 0.25}", PUCK), FAULT_NONE},
    };
    rg_ray ray = rg_make_ray(at(3.75, 0, 4.75), at(-3, 0, -4));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        rg_shape shape = scene("%s", CASES[i].json);
        cr_expect_eq(verdict_on((rules){0}, shape, ray, hit_at(0.95)).fault, CASES[i].verdict, "case %zu", i);
        rg_free_shape(&shape);
    }
}

Test(curved, parts_keep_the_bound_when_thin_hollow_shrunk_or_far_away) {
    static const char *const PARTS[] = {
        "{'shape': 'annulus', 'half_thickness': 1e-7, 'part': " RING "}",
        "{'shape': 'annulus', 'half_thickness': 0.9, 'part': " RING "}",
        "{'shape': 'annulus', 'half_thickness': 0.3, 'part': " PUCK "}",
        "{'shape': 'annulus', 'half_thickness': 0.1, 'part': " TURNED(DRILL) "}",
        "{'shape': 'offset', 'by': -0.2, 'part': " TURNED(CONE) "}",
        "{'shape': 'offset', 'by': -0.2, 'part': {'shape': 'infinite_cone', 'apex': [900, 0, 0], 'axis': [1, 2, 2], 'degrees': 30}}",
        "{'shape': 'cone', 'apex': [0, 0, 0], 'base': [1e-5, 2e-5, 0], 'radius': 1}",
        "{'shape': 'rounded_box', 'min': [-1, -1, 0], 'max': [1, 1, 1e-6], 'radius': 1e-7}",
        "{'shape': 'rounded_box', 'min': [9000, 9000, 9000], 'max': [9001, 9002, 9001], 'radius': 0.1}",
        "{'shape': 'rounded_cylinder', 'a': [9000, 0, 9000], 'b': [9001, 2, 9002], 'radius': 1, 'rounding': 0.7}",
        "{'shape': 'offset', 'by': 0.1, 'part': {'shape': 'cylinder', 'a': [0, 0, 9000], 'b': [0, 0, 9001], 'radius': 1}}",
    };
    verify_plan plan = quick_plan("builtin", 96);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        rg_shape shape = scene("{'shape': 'union', 'parts': [%s]}", PARTS[i]);
        plan.scene = &shape;
        bool passed = false;
        cell total = verify_total(&plan, &passed);
        cr_expect(shape.as.composition->is_exact && passed, "%s: %s", PARTS[i],
                  fault_words(total.worst.verdict.fault));
        rg_free_shape(&shape);
    }
}

// It grazes the edge of the box within rounding, and then crosses the face that the box shares.
Test(curved, a_graze_at_a_seam_does_not_uncover_an_inner_wall) {
    rg_shape both = scene(
        "{'shape': 'union', 'parts': [{'shape': 'rounded_box', 'min': [-1, -1, 0], 'max': [1, 2, 1], 'radius': 0.5},"
        "{'shape': 'rounded_cylinder', 'a': [0, 0, -1], 'b': [0, 0, 0], 'radius': 1, 'rounding': 0.25}]}");
    rg_ray ray = rg_make_ray(at(0x1.380ea4p+2, -0x1.e0bf8ep+2, 0x1.a4654cp-14),
                             at(-0x1.27c128p-1, 0x1.a1f078p-1, -0x1.8785e8p-17));
    cr_expect_eq(verdict_on_library(both, ray).fault, FAULT_NONE);
    rg_free_shape(&both);
}
