// The oracle against answers known by construction, and the verdict on either side of the bound.
#include "base/memory.h"
#include "suites/rays/drawing.h"
#include "support.h"

#include <fenv.h>

static const rules SURFACE = {0};

typedef struct known {
    rg_shape shape;
    rg_ray ray;
    double t;
    rg_vec3 normal;
    double far_side; // L
} known;

// Pythagorean triples put every hit on a binary32 number.
static known known_case(rg_kind kind) {
    rg_ray down = rg_make_ray(at(3, 20, 0), at(0, -1, 0));
    const known cases[RG_KIND_COUNT] = {
        [RG_SPHERE] = {rg_make_sphere(at(0, 0, 0), 5), down, 16, at(0.6, 0.8, 0), sqrt(409) + 5},
        [RG_PLANE] = {rg_make_plane(at(-1, 7, 0), at(3, 4, 0)), down, 16, at(0.6, 0.8, 0), sqrt(185) + 16},
        [RG_BOX] = {rg_make_box(at(-1, 0, -2), at(5, 4, 1)), down, 16, at(0, 1, 0), sqrt(420)},
        [RG_INFINITE_CYLINDER] = {rg_make_infinite_cylinder(at(0, 0, 2), at(0, 0, 3), 5), down, 16,
                                  at(0.6, 0.8, 0), sqrt(413) + 5 + 16},
        [RG_CYLINDER] = {rg_make_cylinder(at(0, 0, -1), at(0, 0, 2), 5), down, 16, at(0.6, 0.8, 0),
                         hypot(sqrt(409) + 5, 2)},
        [RG_CAPSULE] = {rg_make_capsule(at(-4, -3, 0), at(0, 0, 0), 5), down, 16, at(0.6, 0.8, 0),
                        sqrt(578) + 5},
        [RG_TRIANGLE] = {rg_make_triangle(at(-1, 7, -9), at(-1, 7, 9), at(7, 1, 0)), down, 16,
                         at(0.6, 0.8, 0), sqrt(377)},
        [RG_TORUS] = {rg_make_torus(at(0, 0, 0), 4, 1), down, 16, at(0.6, 0.8, 0), 0},
        [RG_CONE] = {rg_make_cone(at(3, -8, 0), at(3, 4, 0), 2), down, 16, at(0, 1, 0), 0},
        [RG_INFINITE_CONE] = {rg_make_infinite_cone(at(0, 1, 0), at(1, 0, 0), 45), down, 16,
                              at(-M_SQRT1_2, M_SQRT1_2, 0), 0},
        [RG_ROUNDED_BOX] = {rg_make_rounded_box(at(-9, -9, -9), at(5, 5, 9), 5), down, 16, at(0.6, 0.8, 0),
                            0},
        [RG_ROUNDED_CYLINDER] = {rg_make_rounded_cylinder(at(-2, -9, 0), at(-2, 5, 0), 7, 5), down, 16,
                                 at(0.6, 0.8, 0), 0},
        [RG_DISC] = {rg_make_disc(at(-1, 7, 0), at(3, 4, 0), 6), down, 16, at(0.6, 0.8, 0),
                     hypot(4.6 + 6, 12.8)},

        [RG_ELLIPSOID] = {rg_make_ellipsoid(at(0, 0, 0), at(5, 5, 2)), down, 16, at(0.6, 0.8, 0), 0},
        [RG_QUADRIC] = {rg_make_quadric((const float[]){1, 1, -1, [9] = -25}), down, 16, at(0.6, 0.8, 0), 0},
        [RG_CONIC] = {rg_make_conic(at(0, 5.125, 0), at(0, 1, 0), -0.25F, -1, 4), down, 16, at(0.6, 0.8, 0),
                      0},
        [RG_PARALLELOGRAM] = {rg_make_parallelogram(at(-1, 7, -9), at(0, 0, 18), at(8, -6, 1)), down, 16,
                              at(0.6, 0.8, 0), 0},
        [RG_ORIENTED_BOX] = {rg_make_oriented_box(at(0, 0, 0), at(3, 4, 0), at(8, -6, 0), at(4, -3, 2)), down,
                             16, at(0.6, 0.8, 0), 0},
        [RG_ROUNDED_TRIANGLE] = {rg_make_rounded_triangle(at(0, 0, -1), at(0, 0, 2), at(-4, -3, 0), 5), down,
                                 16, at(0.6, 0.8, 0), 0},
    };
    return cases[kind];
}

Test(oracle, true_hits_known_by_construction) {
    for (rg_kind kind = RG_SPHERE; kind <= RG_LAST_SIMPLE; kind++) {
        known c = known_case(kind);
        rg_hit hit = true_hit(test_oracle(), &c.shape, &c.ray);
        cr_expect(hit.status == RG_HIT && hit.t == c.t && hit.entering, "%s: %.9g", shape_name(kind), hit.t);
        cr_expect(hit.normal.x == c.normal.x && hit.normal.y == c.normal.y && hit.normal.z == 0, "%s",
                  shape_name(kind));
        c.ray.direction.y = -3;
        cr_expect_eq(true_hit(test_oracle(), &c.shape, &c.ray).t, (float)(16.0 / 3));
        c.ray = (rg_ray){c.ray.origin, at(0, -1, 0), 0, 16};
        cr_expect_eq(true_hit(test_oracle(), &c.shape, &c.ray).status, RG_MISS, "%s", shape_name(kind));
        c.ray = (rg_ray){c.ray.origin, at(0, -1, 0), 16, INFINITY};
        hit = true_hit(test_oracle(), &c.shape, &c.ray);
        cr_expect(kind == RG_PLANE || rg_is_simple_sheet(kind) ? hit.status == RG_MISS
                                                               : hit.t > 17 && !hit.entering,
                  "%s", shape_name(kind));
    }
}

Test(oracle, one_ulp_decides_a_tangent) {
    const rg_shape shapes[] = {rg_make_sphere(at(0, 0, 0), 1), rg_make_torus(at(0, 0, 0), 0.75F, 0.25F),
                               rg_make_capsule(at(0, 0, -1), at(0, 0, 1), 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        rg_ray touching = rg_make_ray(at(-1e6, 1, 0), at(1, 0, 0));
        rg_ray passing = rg_make_ray(at(-1e6, 1 + 2 * U, 0), at(1, 0, 0));
        cr_expect_eq(true_hit(test_oracle(), &shapes[i], &touching).t, 1e6F);
        cr_expect_eq(true_hit(test_oracle(), &shapes[i], &passing).status, RG_MISS);
    }
}

// An ulp of t is worth about 1u L here, so each answer's error is known to within that.
Test(verdict, a_hit_nudged_along_the_ray) {
    for (rg_kind kind = RG_SPHERE; kind < RG_TORUS; kind++) {
        known c = known_case(kind);
        int passes = 0;
        for (int ulps = -60; ulps <= 60; ulps++) {
            double t = c.t + ulps * 32 * U;
            double error = fabs(t - c.t) * c.normal.y / (U * c.far_side);
            verdict v = verdict_on(SURFACE, c.shape, c.ray, full_hit(t, c.normal, true));
            cr_assert(fabs(v.error - error) <= 0.01 * (1 + error), "%s: %g, not %g", shape_name(kind),
                      v.error, error);
            cr_assert_eq(v.fault == FAULT_NONE, error <= 16, "%s at %g", shape_name(kind), error);
            cr_assert(v.forced_hit && !v.forced_miss);
            passes += v.fault == FAULT_NONE;
        }
        cr_expect(passes > 20 && passes < 100);
    }
}

Test(verdict, an_error_of_exactly_16_passes) {
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    rg_ray ray = rg_make_ray(at(-3, 0, 0), at(1, 0, 0));
    verdict v = verdict_on(SURFACE, sphere, ray, hit_at(2 - 64 * U));
    cr_expect(v.fault == FAULT_NONE && v.error == 16);
    cr_expect_eq(verdict_on(SURFACE, sphere, ray, hit_at(2 - 66 * U)).fault, FAULT_OFF_SURFACE);
}

// Each shape reaches y = 0 at the origin and lies below it. The ray passes along x at a height in units of u
// L.
Test(verdict, a_graze_nudged_across_the_ray) {
    const known cases[] = {
        {rg_make_sphere(at(0, -3, 0), 3), .far_side = 8},
        {rg_make_box(at(-1, -3, -1), at(1, 0, 1)), .far_side = sqrt(35)},
        {rg_make_infinite_cylinder(at(0, -3, 0), at(0, 0, 1), 3), .far_side = 12},
        {rg_make_cylinder(at(0, -3, -1), at(0, -3, 1), 3), .far_side = sqrt(65)},
        {rg_make_capsule(at(0, -3, -12), at(0, -3, 1), 3), .far_side = 16},
        // Sheets and thin walls, which only the second witness protects.
        {rg_make_triangle(at(0, 0, -1), at(0, 0, 1), at(0, -3, 0)), .far_side = 5},
        {rg_make_box(at(0, -3, -1), at(0, 0, 1)), .far_side = sqrt(26)},
        {rg_make_cylinder(at(0, -3, 0), at(1e-9, -3, 0), 3), .far_side = sqrt(52)},
    };
    static const double HEIGHTS[] = {-300, -16.1, -15.9, -3, 15.9, 16.1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t h = 0; h < COUNT_OF(HEIGHTS); h++) {
            double height = HEIGHTS[h];
            rg_ray ray = rg_make_ray(at(-4, height * U * cases[i].far_side, 0), at(1, 0, 0));
            verdict v = verdict_on(SURFACE, cases[i].shape, ray, height < 0 ? no_hit() : hit_at(4));
            cr_expect(fabs(v.error - fabs(height)) <= 0.003 * (1 + fabs(height)), "case %zu: %g at %g", i,
                      v.error, height);
            cr_expect_eq(v.fault,
                         height < -16  ? FAULT_MISSED
                         : height > 16 ? FAULT_FALSE_HIT
                                       : FAULT_NONE,
                         "case %zu at %g", i, height);
            cr_expect(v.forced_hit == (height < -16) && v.forced_miss == (height > 16), "case %zu at %g", i,
                      height);
        }
    }
}

// A disc seen at a slant has an ellipse for its outline. Brute force over the rim gives the depth.
Test(verdict, the_outline_of_a_slanting_disc) {
    rg_shape disc = rg_make_cylinder(at(0, 0, 0), at(0, 0, 1e-12), 1);
    for (uint64_t i = 0; i < 40; i++) {
        rng d = make_rng(13, 0, i);
        v3 direction = v3_from(v3_rounded(on_sphere(&d)));
        v3 target = v3_scaled(on_circle(&d), uniform(&d, 0.2, 0.99));
        v3 origin = v3_from(v3_rounded(v3_along(target, direction, -9)));
        double depth = INFINITY;
        for (int step = 0; step < 20000; step++) {
            v3 rim = {cos(step * M_PI / 10000), sin(step * M_PI / 10000), 0};
            depth = fmin(depth, v3_length(v3_cross(v3_sub(rim, origin), direction)));
        }
        double want = depth / (U * hypot(hypot(origin.x, origin.y) + 1, origin.z));
        double got =
            verdict_on(SURFACE, disc, rg_make_ray(v3_rounded(origin), v3_rounded(direction)), no_hit()).error;
        cr_expect(fabs(got / want - 1) < 0.01, "%g, not %g", got, want);
    }
}

Test(verdict, the_far_side_is_no_answer_unless_the_ray_starts_on_the_near_one) {
    rg_shape sphere = rg_make_sphere(at(1, 0, 0), 1);
    cr_expect_eq(
        verdict_on(SURFACE, sphere, rg_make_ray(at(-30 * U, 0, 0), at(1, 0, 0)), hit_at(2 + 30 * U)).fault,
        FAULT_NONE);
    cr_expect_eq(
        verdict_on(SURFACE, sphere, rg_make_ray(at(-34 * U, 0, 0), at(1, 0, 0)), hit_at(2 + 34 * U)).fault,
        FAULT_SKIPPED);
}

Test(verdict, a_plainly_parallel_ray_must_miss_however_far_it_goes) {
    rg_ray ray = rg_make_ray(at(0, 2, 0), at(1, -0.0, 0));
    cr_expect_eq(verdict_on(SURFACE, rg_make_plane(at(0, 0, 0), at(0, 1, 0)), ray, hit_at(1e30)).fault,
                 FAULT_FALSE_HIT);
    cr_expect_eq(
        verdict_on(SURFACE, rg_make_infinite_cylinder(at(0, 0, 0), at(2, 0, 0), 1), ray, hit_at(1e30)).fault,
        FAULT_FALSE_HIT);
    rg_ray diagonal = rg_make_ray(at(0, 2, 0), at(1, -1, 0));
    cr_expect_eq(verdict_on(SURFACE, rg_make_plane(at(0, 0, 0), at(1, 1, 0)), diagonal, hit_at(1e30)).fault,
                 FAULT_NONE);
}

Test(verdict, a_miss_of_a_plane_is_excused_below_an_angle_of_16u) {
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    cr_expect_eq(verdict_on(SURFACE, plane, rg_make_ray(at(0, 1, 0), at(1, -15.9 * U, 0)), no_hit()).fault,
                 FAULT_NONE);
    cr_expect_eq(verdict_on(SURFACE, plane, rg_make_ray(at(0, 1, 0), at(1, -16.1 * U, 0)), no_hit()).fault,
                 FAULT_MISSED);
}

// The true t, 2^-179, is no binary32 number, so neither a miss nor any hit could be right without the floor
// on L.
Test(verdict, a_crossing_below_the_least_subnormal_is_excused) {
    rg_ray ray = rg_make_ray(at(0, 0x1p-149, 0), at(0, -0x1p30, 0));
    cr_expect_eq(verdict_on(SURFACE, rg_make_plane(at(0, 0, 0), at(0, 1, 0)), ray, no_hit()).fault,
                 FAULT_NONE);
}

Test(verdict, the_rest_of_the_hit) {
    for (rg_kind kind = RG_SPHERE; kind < RG_TORUS; kind++) {
        known c = known_case(kind);
        v3 normal = v3_from(c.normal);
        cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, full_hit(c.t, c.normal, false)).fault,
                     FAULT_ENTERING);
        const v3 wrong[] = {v3_scaled(normal, -1),
                            v3_scaled(normal, 1 + 20 * U),
                            v3_along(normal, v3_axis(2), 1e-4),
                            {NAN, 0, 0}};
        for (size_t i = 0; i < COUNT_OF(wrong); i++) {
            cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, full_hit(c.t, v3_rounded(wrong[i]), true)).fault,
                         FAULT_NORMAL, "%s, %zu", shape_name(kind), i);
        }
        cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray,
                                full_hit(c.t, v3_rounded(v3_scaled(normal, 1 + 12 * U)), true))
                         .fault,
                     FAULT_NONE);
        cr_expect_eq(
            verdict_on(SURFACE, c.shape, c.ray, (answer){{RG_HIT, 16, .primitive = 1}, HAS_PRIMITIVE}).fault,
            FAULT_PRIMITIVE);
    }
}

// Tilted along z, a normal gets 16u on a flat face, epsilon / radius more on a cylinder, and that twice on a
// sphere.
Test(verdict, how_far_a_normal_may_tilt) {
    const rg_kind kinds[] = {RG_BOX, RG_CYLINDER, RG_SPHERE};
    for (int i = 0; i < 3; i++) {
        known c = known_case(kinds[i]);
        double allowed = 16 * U * (1 + i * c.far_side / 5);
        c.normal.z = (float)(0.97 * allowed);
        cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, full_hit(c.t, c.normal, true)).fault, FAULT_NONE,
                     "%d", i);
        c.normal.z = (float)(1.03 * allowed);
        cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, full_hit(c.t, c.normal, true)).fault, FAULT_NORMAL,
                     "%d", i);
    }
}

Test(verdict, at_an_edge_either_face_gives_the_normal) {
    rg_shape box = rg_make_box(at(0, 0, 0), at(1, 1, 1));
    rg_ray ray = rg_make_ray(at(-1, -1, 0.5), at(1, 1, 0));
    cr_expect_eq(verdict_on(SURFACE, box, ray, full_hit(1, at(-1, 0, 0), true)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(SURFACE, box, ray, full_hit(1, at(0, -1, 0), true)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(SURFACE, box, ray, full_hit(1, at(0, 0, 1), true)).fault, FAULT_NORMAL);
}

Test(verdict, nan_invalid_and_the_interval) {
    known c = known_case(RG_SPHERE);
    answer invalid = {.hit = {.status = RG_INVALID, .t = NAN}};
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, hit_at(NAN)).fault, FAULT_NAN);
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, invalid).fault, FAULT_NAN);
    c.ray.tmax = 16;
    cr_expect_eq(verdict_on((rules){.open_interval = true}, c.shape, c.ray, hit_at(16)).fault,
                 FAULT_INTERVAL);
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, hit_at(16)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, hit_at(nextafterf(16, 17))).fault, FAULT_INTERVAL);
    c.ray.origin.y = 1e30F;
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, invalid).fault, FAULT_NONE);
    c.ray.direction.y = 0;
    cr_expect_eq(verdict_on(SURFACE, c.shape, c.ray, hit_at(1)).fault, FAULT_ANSWERED_INVALID);
}

Test(verdict, the_formula_bound_and_its_band) {
    rules formula = {.bound = BOUND_FORMULA};
    known c = known_case(RG_SPHERE);
    double allowed = 16 * U * (409.0 / 4 + 16);
    cr_expect_eq(verdict_on(formula, c.shape, c.ray, hit_at(16 + 0.97 * allowed)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(formula, c.shape, c.ray, hit_at(16 + 1.03 * allowed)).fault, FAULT_OFF_SURFACE);
    cr_expect_eq(verdict_on(formula, c.shape, c.ray, hit_at(24)).fault, FAULT_SKIPPED);
    rg_shape unit = rg_make_sphere(at(0, 0, 0), 1);
    static const double SHARES[] = {1.02, 0.98, -0.98, -1.02};
    static const fault WANTED[] = {FAULT_MISSED, FAULT_NONE, FAULT_NONE, FAULT_FALSE_HIT};
    for (int i = 0; i < 4; i++) {
        rg_ray ray = rg_make_ray(at(-100, sqrt(1 - SHARES[i] * 32 * U * 10001), 0), at(1, 0, 0));
        cr_expect_eq(verdict_on(formula, unit, ray, i < 2 ? no_hit() : hit_at(100)).fault, WANTED[i], "%d",
                     i);
    }
}

// A ray through a point deep inside must hit, whatever the shape's proportions; and its exit is not its
// entry.
Test(verdict, planted_faults_on_random_shapes) {
    for (uint64_t i = 0; i < 1400; i++) {
        ray_source source = {17, FAMILY_INSIDE, (rg_kind)(i % 6 + 1), nullptr, FULL_RANGE};
        shape_info s = draw_shape_info(&source, i * RAYS_PER_SHAPE);
        rng d = make_rng(17, 0, i);
        v3 inner = v3_along(s.centre, s.axes[2], s.shape.kind == RG_PLANE ? -s.size / 4 : 0);
        v3 outward = v3_unit(v3_add(v3_add(s.axes[0], s.axes[2]), v3_scaled(on_sphere(&d), 0.5)));
        v3 origin = v3_from(v3_rounded(v3_along(inner, outward, 3 * s.size)));
        rg_ray ray = rg_make_ray(v3_rounded(origin), v3_rounded(v3_unit(v3_sub(inner, origin))));
        cr_assert_eq(verdict_on(SURFACE, s.shape, ray, no_hit()).fault, FAULT_MISSED);
        rg_ray onward = {ray.origin, ray.direction, (float)v3_length(v3_sub(inner, origin)), INFINITY};
        float exit = rg_first_t(&s.shape, &onward);
        cr_assert(isinf(exit) || verdict_on(SURFACE, s.shape, ray, hit_at(exit)).fault == FAULT_SKIPPED);
    }
}

Test(verdict, the_filter_and_mpfr_agree_on_right_and_wrong_kernels) {
    for (int i = 0; i < 4; i++) {
        verify_plan plan = quick_plan(i % 2 ? "textbook" : "builtin", i < 2 ? 256 : 64);
        plan.families = (1U << FAMILY_NONUNIT) - 1;
        plan.config.query.method = i < 2 ? METHOD_EXACT : METHOD_MARCH_PLAIN;
        bool passed = false;
        cell filtered = verify_total(&plan, &passed);
        plan.config.mpfr_only = true;
        cell precise = verify_total(&plan, &passed);
        cr_expect_eq(filtered.verdict_hash, precise.verdict_hash);
        cr_expect(precise.counts[BY_MPFR] == precise.counts[RAYS] &&
                  filtered.counts[BY_MPFR] < filtered.counts[RAYS] / 20);
        cr_expect(precise.counts[UNDECIDED] == 0 && (i >= 2 || passed == (i == 0)));
    }
}

Test(verdict, the_callers_rounding_mode_is_neither_used_nor_changed) {
    known c = known_case(RG_CAPSULE);
    answer given = hit_at(16 + 640 * U);
    verdict before;
    verdict after;
    judge(test_oracle(), &SURFACE, &c.shape, 1, &c.ray, &given, &before);
    fesetround(FE_DOWNWARD);
    judge(test_oracle(), &SURFACE, &c.shape, 1, &c.ray, &given, &after);
    cr_expect(fegetround() == FE_DOWNWARD && before.error == after.error && after.bits == FILTER_BITS);
}
