// The ray families are what they say they are.
#include "suites/rays/drawing.h"
#include "support.h"

typedef struct extremes {
    double least_size, most_size, most_slender, most_distance, most_offset, least_gap, most_gap, least_speed,
        most_speed;
    int negative_zeros, flat_shapes;
} extremes;

static extremes survey(rg_kind kind, family f, working_range range) {
    extremes seen = {.least_size = INFINITY, .least_gap = INFINITY, .least_speed = INFINITY};
    ray_source source = {1, f, kind, nullptr, range};
    for (uint64_t i = 0; i < 200000; i += 17) {
        shape_info s = draw_shape_info(&source, i);
        rg_ray ray;
        double gap = 0;
        draw_rays(&source, &s, i, 1, &ray, &gap);
        double speed = v3_length(v3_from(ray.direction));
        seen = (extremes){
            fmin(seen.least_size, s.size),
            fmax(seen.most_size, s.size),
            fmax(seen.most_slender, s.size / s.thinnest),
            fmax(seen.most_distance, v3_length(v3_sub(v3_from(ray.origin), s.centre)) / s.thinnest),
            fmax(seen.most_offset, v3_length(s.centre) / s.size),
            fmin(seen.least_gap, gap),
            fmax(seen.most_gap, gap),
            fmin(seen.least_speed, speed),
            fmax(seen.most_speed, speed),
            seen.negative_zeros + same_bits(ray.direction.x, -0.0F),
            seen.flat_shapes + !s.has_inside};
    }
    return seen;
}

Test(families, each_reaches_the_ends_of_its_range) {
    extremes grazing = survey(RG_BOX, FAMILY_GRAZING, FULL_RANGE);
    cr_expect(grazing.least_gap < U && grazing.most_gap > 0.09 && grazing.most_slender > 900 &&
              grazing.flat_shapes > 500);
    cr_expect(fabs(grazing.least_speed - 1) <= U && fabs(grazing.most_speed - 1) <= U);
    extremes scaled = survey(RG_CYLINDER, FAMILY_SCALED, FULL_RANGE);
    cr_expect(scaled.least_size < 1.2e-12 && scaled.most_size > 0.8e12);
    cr_expect(survey(RG_SPHERE, FAMILY_FAR, FULL_RANGE).most_distance > 0.99e5);
    cr_expect(survey(RG_CAPSULE, FAMILY_OFFSET, FULL_RANGE).most_offset > 0.9e5);
    cr_expect(survey(RG_PLANE, FAMILY_PARALLEL, FULL_RANGE).negative_zeros > 500);
    extremes nonunit = survey(RG_TRIANGLE, FAMILY_NONUNIT, FULL_RANGE);
    cr_expect(nonunit.least_speed < 1e-11 && nonunit.most_speed > 1e11 && nonunit.most_slender > 1e5);
}

Test(families, none_leaves_a_declared_range) {
    for (family f = 0; f <= FAMILY_NONUNIT; f++) {
        extremes seen = survey(f % 2 ? RG_CYLINDER : RG_BOX, f, (working_range){100, 5000, 20, 3});
        cr_expect(seen.least_size > 99.99 && seen.most_size < 5000.1 && seen.most_distance < 20.01 &&
                      seen.most_offset < 3.01,
                  "%s", FAMILIES[f].name);
    }
}

Test(families, results_depend_on_the_seed_and_not_on_threads_or_instructions) {
    verify_plan plan = quick_plan("builtin", 5000);
    plan.shapes = 1U << RG_CYLINDER;
    bool passed = false;
    cell alone = verify_total(&plan, &passed);
    plan.jobs = 3;
    cell shared = verify_total(&plan, &passed);
    cr_expect(alone.answer_hash == shared.answer_hash && alone.worst.index == shared.worst.index);
    for (rg_isa isa = 0; isa < RG_ISA_COUNT && rg_set_isa(isa); isa++) {
        cr_expect_eq(verify_total(&plan, &passed).answer_hash, alone.answer_hash);
    }
    plan.seed = 2;
    cr_expect(verify_total(&plan, &passed).answer_hash != alone.answer_hash);
}

Test(families, one_that_forces_nothing_fails) {
    rg_shape segment = rg_make_triangle(at(0, 0, 0), at(1, 0, 0), at(2, 0, 0));
    verify_plan plan = quick_plan("builtin", 2000);
    plan.scene = &segment;
    plan.families = 1U << FAMILY_AIMED;
    bool passed = true;
    cr_expect(verify_total(&plan, &passed).counts[FAULTY] == 0 && !passed);
}
