// The marches, and the verdict on marched answers.
#include "base/memory.h"
#include "suites/rays/drawing.h"
#include "support.h"

static rules marched(void) {
    return (rules){.marched = true, .march = rg_default_march_options()};
}

Test(march, every_family_keeps_the_marched_rules) {
    for (method how = METHOD_MARCH; how <= METHOD_MARCH_PLAIN; how++) {
        verify_plan plan = quick_plan("builtin", 1024);
        plan.config.query.method = how;
        bool passed = false;
        cell total = verify_total(&plan, &passed);
        cr_expect(passed && total.counts[UNRESOLVED] > 0 && total.counts[FORMS_DIFFER] == 0);
    }
}

// The gaps run from a hundredth of the scale down to two tolerances.
Test(march, long_strides_spare_most_of_the_steps_of_grazing_rays) {
    for (rg_kind kind = RG_SPHERE; kind <= RG_LAST_SIMPLE; kind++) {
        rg_shape shape = standard_shape(kind);
        shape_info s = describe_shape(&shape);
        rg_march_options plainly = plain_march();
        double values[2] = {0};
        // A ray that passes a box at more than the tolerance does not enter its bounding box. A quadric has
        // no long strides.
        for (int i = 0; i <= 16 && kind != RG_BOX && kind != RG_QUADRIC && rg_can_march(kind); i++) {
            rg_ray rays[256];
            double scale = shape.prepared.diagonal > 0 ? shape.prepared.diagonal : 1;
            draw_passing_rays(&s, scale * 1e-2 * pow(0.02, i / 16.0), COUNT_OF(rays), rays);
            for (size_t r = 0; r < COUNT_OF(rays); r++) {
                rg_hit plain = rg_march(&shape, &rays[r], &plainly);
                rg_hit fast = rg_march(&shape, &rays[r], nullptr);
                cr_assert(fast.status != RG_UNRESOLVED || kind == RG_TORUS);
                values[0] += plain.steps > 0 ? plain.steps + 1 : 0;
                values[1] += plain.steps > 0 ? fast.steps + 1 : 0;
            }
        }
        cr_expect(values[0] >= values[1] * (kind == RG_TORUS    ? 3
                                            : kind == RG_SPHERE ? 8
                                                                : 10),
                  "%s: %.2f", shape_name(kind), values[0] / values[1]);
    }
}

Test(march, other_options_keep_them_too) {
    static const rg_march_options OPTIONS[] = {{1e-9F, 0, 512, 0.005F, RG_MARCH},
                                               {0.05F, 0, 512, 0.005F, RG_MARCH},
                                               {1e-4F, 3, 12, 0.005F, RG_MARCH}};
    for (size_t i = 0; i < 2 * COUNT_OF(OPTIONS); i++) {
        verify_plan plan = quick_plan("builtin", 192);
        plan.config.query.method = i % 2 ? METHOD_MARCH_PLAIN : METHOD_MARCH;
        plan.config.query.march = OPTIONS[i / 2];
        bool passed = false;
        cell total = verify_total(&plan, &passed);
        cr_expect(passed, "options %zu: %s", i, fault_words(total.worst.verdict.fault));
    }
}

Test(march, steps_follow_both_laws) {
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    rg_march_options options = plain_march();
    options.max_steps = 4096;
    for (int halvings = 0; halvings <= 6; halvings++) {
        double h = ldexp(0.1, -halvings);
        rg_ray past = {at(-1, (1 + h) * M_SQRT1_2, (1 + h) * M_SQRT1_2), at(1, 0, 0), 0, 2};
        rg_ray along = {at(-1, h, 0), at(1, 0, 0), 0, 2};
        rg_hit by_sphere = rg_march(&sphere, &past, &options);
        rg_hit by_plane = rg_march(&plane, &along, &options);
        cr_expect(by_sphere.status == RG_MISS && by_plane.status == RG_MISS);
        cr_expect(fabs(by_sphere.steps - 2 * sqrt(2 / h) * atan(1 / sqrt(2 * h))) <= 1, "%u steps at %g",
                  by_sphere.steps, h);
        cr_expect(fabs(by_plane.steps - 2 / h) <= 1, "%u steps at %g", by_plane.steps, h);
    }
}

Test(march, a_graze_within_the_tolerance_is_a_hit) {
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    double tolerance = 1e-4 * sqrt(12);
    for (int i = 0; i < 2; i++) {
        double offset = (1 + tolerance * (i ? 1.1 : 0.45)) * M_SQRT1_2;
        rg_ray ray = rg_make_ray(at(-3, offset, offset), at(1, 0, 0));
        cr_expect_eq(rg_march(&sphere, &ray, nullptr).status, i ? RG_MISS : RG_HIT);
    }
}

Test(march, a_start_on_the_surface_hits_there) {
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    rg_ray inward = rg_make_ray(at(1, 0, 0), at(-0.6, 0.8, 0));
    rg_ray outward = rg_make_ray(at(1, 0, 0), at(0.6, 0.8, 0));
    rg_hit hit = rg_march(&sphere, &inward, nullptr);
    cr_expect(hit.status == RG_HIT && hit.t == 0 && hit.entering && !hit.exact);
    hit = rg_march(&sphere, &outward, nullptr);
    cr_expect(hit.status == RG_HIT && hit.t == 0 && !hit.entering);
    inward.tmin = 0.01F;
    hit = rg_march(&sphere, &inward, nullptr);
    cr_expect(hit.status == RG_HIT && fabsf(hit.t - 1.2F) < 1e-3F && !hit.entering);
}

Test(march, missing_an_unbounded_shape_needs_a_finite_interval) {
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    rg_ray away = rg_make_ray(at(0, 1, 0), at(0, 1, 0));
    rg_march_options plainly = plain_march();
    rg_hit hit = rg_march(&plane, &away, &plainly);
    cr_expect(hit.status == RG_UNRESOLVED && hit.steps == 512 && isfinite(hit.t));
    // Long strides can show that it never comes back.
    cr_expect_eq(rg_march(&plane, &away, nullptr).status, RG_MISS);
    away.tmax = 1e38F;
    cr_expect_eq(rg_march(&plane, &away, &plainly).status, RG_MISS);
}

Test(march, options_out_of_range_are_invalid) {
    static const rg_march_options BAD[] = {{0, 0, 512, 0.005F, RG_MARCH},
                                           {NAN, 0, 512, 0.005F, RG_MARCH},
                                           {1e-4F, -1, 512, 0.005F, RG_MARCH},
                                           {1e-4F, 0, 0, 0.005F, RG_MARCH},
                                           {1e-4F, 0, 512, 0, RG_MARCH}};
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    rg_ray ray = rg_make_ray(at(-3, 0, 0), at(1, 0, 0));
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        cr_expect_eq(rg_march(&sphere, &ray, &BAD[i]).status, RG_INVALID);
    }
}

// The plane y = 0 from one unit above, with a tolerance of 1e-4. Near the hit L is 1 + 1 + 0, so epsilon is
// 32u.
Test(marched_verdict, a_hit_lies_between_the_tolerance_and_the_surface) {
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    rg_ray down = rg_make_ray(at(0, 1, 0), at(0, -1, 0));
    cr_expect_eq(verdict_on(marched(), plane, down, hit_at(1 - 1e-4 - 30 * U)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), plane, down, hit_at(1 - 1e-4 - 34 * U)).fault, FAULT_OFF_SURFACE);
    cr_expect_eq(verdict_on(marched(), plane, down, hit_at(1 + 30 * U)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), plane, down, hit_at(1 + 34 * U)).fault, FAULT_SKIPPED);
    cr_expect_eq(verdict_on(marched(), plane, down, no_hit()).fault, FAULT_MISSED);
    cr_expect_eq(verdict_on(marched(), plane, down, full_hit(1, at(0, 1, 0), false)).fault, FAULT_ENTERING);
    // The normal may be off by 4 epsilon / tolerance, which is 0.076.
    cr_expect_eq(verdict_on(marched(), plane, down, full_hit(1, at(sin(0.07), cos(0.07), 0), true)).fault,
                 FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), plane, down, full_hit(1, at(sin(0.08), cos(0.08), 0), true)).fault,
                 FAULT_NORMAL);
}

Test(marched_verdict, passing_within_half_the_tolerance_must_stop) {
    const rg_shape shapes[] = {rg_make_sphere(at(0, 0, 0), 1), rg_make_torus(at(0, 0, 0), 0.75F, 0.25F),
                               rg_make_cylinder(at(0, 0, -1), at(0, 0, 1), 1),
                               rg_make_box(at(-1, -1, -1), at(1, 1, 1))};
    rules how = marched();
    how.march.scale = 10;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        rg_ray close = rg_make_ray(at(-3, 1 + 4.9e-4, 0), at(1, 0, 0));
        rg_ray between = rg_make_ray(at(-3, 1 + 5.1e-4, 0), at(1, 0, 0));
        cr_expect_eq(verdict_on(how, shapes[i], close, no_hit()).fault, FAULT_PASSED_CLOSE, "shape %zu", i);
        cr_expect_eq(verdict_on(how, shapes[i], close, hit_at(3.01)).fault, FAULT_PASSED_CLOSE, "shape %zu",
                     i);
        cr_expect_eq(verdict_on(how, shapes[i], between, no_hit()).fault, FAULT_NONE, "shape %zu", i);
        cr_expect_eq(verdict_on(how, shapes[i], between, hit_at(3)).fault, FAULT_NONE, "shape %zu", i);
    }
}

Test(marched_verdict, the_near_side_of_a_torus_cannot_be_skipped) {
    rg_shape torus = rg_make_torus(at(0, 0, 0), 0.75F, 0.25F);
    rg_ray ray = rg_make_ray(at(-3, 0, 0), at(1, 0, 0));
    cr_expect_eq(verdict_on(marched(), torus, ray, hit_at(2)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), torus, ray, hit_at(3.5)).fault, FAULT_SKIPPED);
    ray.tmin = 2.25F;
    cr_expect_eq(verdict_on(marched(), torus, ray, hit_at(2.5)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), torus, ray, hit_at(4)).fault, FAULT_SKIPPED);
}

// Along a plane, the plain march needs 2 / gap steps.
Test(marched_verdict, unresolved_needs_a_spent_budget_and_a_hard_ray) {
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    answer stuck = {{.status = RG_UNRESOLVED, .t = 1, .steps = 512}, HAS_STEPS};
    rg_ray hard = {at(0, 2.0 / 260, 0), at(1, 0, 0), 0, 2};
    rg_ray easy = {at(0, 2.0 / 250, 0), at(1, 0, 0), 0, 2};
    cr_expect_eq(verdict_on(marched(), plane, hard, stuck).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(marched(), plane, easy, stuck).fault, FAULT_GAVE_UP);
    cr_expect_eq(verdict_on((rules){0}, plane, hard, stuck).fault, FAULT_GAVE_UP);
    stuck.hit.steps = 511;
    cr_expect_eq(verdict_on(marched(), plane, hard, stuck).fault, FAULT_GAVE_UP);
}

// This ray misses the box grown by tolerance - epsilon and hits at tolerance + epsilon, yet crawls in
// between.
Test(marched_verdict, unresolved_is_right_for_a_crawl_that_only_the_given_tolerance_sees) {
    rg_shape rod = rg_make_cylinder(at(1e4, 0, 0), at(1e4, 0, 1), 0x1p-10F);
    rg_ray ray = rg_make_ray(at(1e4 + 0x1p-10, 0x1.1p-10, -1), at(0, 0, 1));
    rg_march_options plainly = plain_march();
    rg_hit hit = rg_march(&rod, &ray, &plainly);
    cr_assert_eq(hit.status, RG_UNRESOLVED);
    cr_expect_eq(verdict_on(marched(), rod, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE);
}
