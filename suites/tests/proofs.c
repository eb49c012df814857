// For each shape, three kinds of proof: against a reference, by invariants, and at limits.
#include "base/memory.h"
#include "suites/rays/drawing.h"
#include "support.h"

#include <criterion/parameterized.h>

static struct criterion_test_params each_kind(void) {
#define KIND_ROW(kind, name) kind,
    static int kinds[] = {RG_SHAPES(KIND_ROW)};
    return cr_make_param_array(int, kinds, COUNT_OF(kinds));
}

ParameterizedTestParameters(reference, every_family_is_inside_the_bound) {
    return each_kind();
}

ParameterizedTest(const int *kind, reference, every_family_is_inside_the_bound) {
    verify_plan plan = quick_plan("builtin", 6000);
    plan.shapes = 1U << *kind;
    bool passed = false;
    cell total = verify_total(&plan, &passed);
    cr_expect(passed, "%s: error %g in %s", shape_name((rg_kind)*kind), total.worst.verdict.error,
              source_name(total.worst.source));
    cr_expect_eq(total.counts[INVALID] + total.counts[FORMS_DIFFER], 0);
    cr_expect(total.worst.verdict.error > 0.25, "binary32 cannot be this good: nothing was measured");
}

ParameterizedTestParameters(reference, clear_hits_match_the_true_ones) {
    return each_kind();
}

ParameterizedTest(const int *kind, reference, clear_hits_match_the_true_ones) {
    rg_shape shape = standard_shape((rg_kind)*kind);
    shape_info s = describe_shape(&shape);
    ray_source source = {7, FAMILY_AIMED, shape.kind, &shape, FULL_RANGE};
    double reach = 16 * U * 12;
    int compared = 0;
    for (uint64_t i = 0; i < 100; i++) {
        rg_ray ray = draw_ray(&source, &s, i);
        rg_hit truth = true_hit(test_oracle(), &shape, &ray);
        double cosine = fabs(v3_dot(v3_from(truth.normal), v3_from(ray.direction)));
        if (truth.status == RG_HIT && cosine > 0.3) {
            rg_hit hit = rg_first_hit(&shape, &ray);
            cr_assert(hit.status == RG_HIT && hit.entering == truth.entering);
            cr_assert(fabs((double)hit.t - truth.t) <= reach / cosine);
            cr_assert(v3_dot(v3_from(hit.normal), v3_from(truth.normal)) > 0.9999);
            compared++;
        }
    }
    cr_expect(compared > 20);
}

ParameterizedTestParameters(invariant, scaling_by_a_power_of_two_scales_t_exactly) {
    return each_kind();
}

ParameterizedTest(const int *kind, invariant, scaling_by_a_power_of_two_scales_t_exactly) {
    rg_shape shape = standard_shape((rg_kind)*kind);
    shape_info s = describe_shape(&shape);
    ray_source source = {3, FAMILY_AIMED, shape.kind, &shape, FULL_RANGE};
    for (int power = -36; power <= 36; power += 24) {
        rg_shape scaled = moved_shape(&shape, ldexp(1, power), (v3){0});
        for (uint64_t i = 0; i < 500; i++) {
            rg_ray ray = draw_ray(&source, &s, i);
            rg_ray moved = rg_make_ray(v3_rounded(v3_scaled(v3_from(ray.origin), ldexp(1, power))),
                                       v3_rounded(v3_scaled(v3_from(ray.direction), 0x1p-9)));
            cr_assert(same_bits(rg_first_t(&scaled, &moved), ldexpf(rg_first_t(&shape, &ray), power + 9)));
        }
    }
}

ParameterizedTestParameters(invariant, a_hit_is_on_the_surface_from_either_side) {
    return each_kind();
}

// A ray sent back along the normal from just outside the hit must meet the surface after just that far.
ParameterizedTest(const int *kind, invariant, a_hit_is_on_the_surface_from_either_side) {
    rg_shape shape = standard_shape((rg_kind)*kind);
    shape_info s = describe_shape(&shape);
    ray_source source = {4, FAMILY_AIMED, shape.kind, &shape, FULL_RANGE};
    double reach = 16 * U * 12;
    int hits = 0;
    for (uint64_t i = 0; i < 500; i++) {
        rg_ray ray = draw_ray(&source, &s, i);
        rg_hit hit = rg_first_hit(&shape, &ray);
        if (hit.status != RG_HIT) {
            continue;
        }
        v3 normal = v3_from(hit.normal);
        v3 point = v3_along(v3_from(ray.origin), v3_from(ray.direction), hit.t);
        rg_ray back =
            rg_make_ray(v3_rounded(v3_along(point, normal, 0.01)), v3_rounded(v3_scaled(normal, -1)));
        cr_assert(fabs(v3_length(normal) - 1) <= 16 * U);
        cr_assert(fabs(rg_first_t(&shape, &back) - 0.01) <= reach);
        hits++;
    }
    cr_expect(hits > 100);
}

typedef struct limit_case {
    rg_shape shape;
    double to_exit; // From (0, 0, 0) along +x.
} limit_case;

Test(limit, from_inside_behind_and_by) {
    const limit_case cases[] = {
        {rg_make_sphere(at(0, 0, 0), 1), 1},
        {rg_make_plane(at(2, 0, 0), at(3, 0, 0)), 2},
        {rg_make_box(at(-1, -1, -1), at(1.5, 1, 1)), 1.5},
        {rg_make_infinite_cylinder(at(0, 7, 0), at(0, 2, 0), 0.5F), 0.5},
        {rg_make_cylinder(at(-2, 0, 0), at(2, 0, 0), 1), 2},
        {rg_make_capsule(at(-1, 0, 0), at(1, 0, 0), 0.25F), 1.25},
        {rg_make_triangle(at(3, -1, -1), at(3, 1, -1), at(3, 0, 1)), 3},
        {rg_make_torus(at(-2, 0, 0), 2, 0.5F), 0.5},
        {rg_make_cone(at(-2, 0, 0), at(1, 0, 0), 1), 1},
        {rg_make_rounded_box(at(-1, -1, -1), at(1.5, 1, 1), 0.25F), 1.5},
        {rg_make_rounded_cylinder(at(-2, 0, 0), at(2, 0, 0), 1, 0.25F), 2},
        {rg_make_disc(at(3, 0, 0), at(2, 0, 0), 1), 3},
        {rg_make_ellipsoid(at(0, 0, 0), at(2, 1, 0.5)), 2},
        {rg_make_quadric((const float[]){1, 2, 3, [9] = -4}), 2},
        {rg_make_conic(at(3, 0, 0), at(2, 0, 0), 0.5F, -1, 1), 3},
        {rg_make_parallelogram(at(3, -1, -1), at(0, 2, 0), at(0, 0.5, 2)), 3},
        {rg_make_oriented_box(at(0, 0, 0), at(2, 0, 0), at(0, 1, 0), at(0, 0, 1)), 2},
        {rg_make_rounded_triangle(at(1, -1, -1), at(1, 1, -1), at(1, 0, 0.5), 1.5F), 2.5},
    };
    // No ray leaves an infinite cone along its axis.
    cr_assert_eq(COUNT_OF(cases), RG_LAST_SIMPLE - 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rg_shape *shape = &cases[i].shape;
        rg_ray from_inside = rg_make_ray(at(0, 0, 0), at(1, 0, 0));
        rg_hit hit = rg_first_hit(shape, &from_inside);
        cr_expect(hit.status == RG_HIT && !hit.entering && hit.normal.x > 0.9999F, "%s",
                  shape_name(shape->kind));
        cr_expect(hit.exact && hit.t == cases[i].to_exit, "%s", shape_name(shape->kind));
        rg_ray behind = rg_make_ray(at(5, 0, 0), at(1, 0, 0));
        rg_ray by = rg_make_ray(at(5, -9, 0), at(0, 1, 0));
        cr_expect_eq(rg_any_hit(shape, &behind), RG_MISS);
        cr_expect_eq(rg_any_hit(shape, &by), RG_MISS);
        // The interval is open at both ends.
        from_inside.tmax = hit.t;
        cr_expect_eq(rg_first_t(shape, &from_inside), INFINITY);
    }
}

static void expect_right(const rg_shape *shape, rg_ray ray, bool marched) {
    rules how = {.marched = marched, .march = rg_default_march_options()};
    answer given = {marched ? rg_march(shape, &ray, nullptr) : rg_first_hit(shape, &ray), HAS_RG_HIT};
    verdict v;
    judge(test_oracle(), &how, shape, 1, &ray, &given, &v);
    cr_assert(v.fault == FAULT_NONE && !v.undecided, "%s %s: %g at %a,%a,%a,%a,%a,%a,%a,%a",
              scene_text(shape), fault_words(v.fault), v.error, ray.origin.x, ray.origin.y, ray.origin.z,
              ray.direction.x, ray.direction.y, ray.direction.z, ray.tmin, ray.tmax);
}

ParameterizedTestParameters(limit, the_corners_of_the_supported_range) {
    return each_kind();
}

// The least and greatest shapes, with the shortest and longest directions, from near and from very far, and
// on whole lines.
ParameterizedTest(const int *kind, limit, the_corners_of_the_supported_range) {
    static const double SIZES[] = {0x1p-47, 1, 0x1p56};
    static const double SPEEDS[] = {0x1.01p-50, 1, 0x1.fp59};
    rg_shape standard = standard_shape((rg_kind)*kind);
    for (size_t corner = 0; corner < 9; corner++) {
        rg_shape shape = moved_shape(&standard, SIZES[corner / 3], (v3){0});
        shape_info s = describe_shape(&shape);
        rng d = make_rng(5, (uint64_t)*kind, corner);
        for (uint64_t i = 0; i < 1600; i++) {
            ray_source source = {5, (family)(i % FAMILY_FAR), shape.kind, &shape, FULL_RANGE};
            rg_ray ray = draw_ray(&source, &s, i);
            double back = one_in(&d, 4) ? any_magnitude(&d, s.size, 0x1p59) : 0;
            ray.origin = v3_rounded(v3_along(v3_from(ray.origin), v3_from(ray.direction), -back));
            ray.direction = v3_rounded(v3_scaled(v3_from(ray.direction), SPEEDS[corner % 3]));
            ray.tmin = one_in(&d, 4) ? -INFINITY : 0;
            ray.tmax = INFINITY;
            expect_right(&shape, ray, rg_can_march(shape.kind) && one_in(&d, 4));
        }
    }
}

// 500 rays from within a metre, aimed near a ball of 4 cm, against the same formula in double precision. Rays
// within 5% of grazing are left out, as the formula's source does.
Test(reference, the_textbook_sphere_repeats_its_sources_experiment) {
    verify_plan plan = quick_plan("textbook", 0);
    block b = {rg_make_sphere(at(1, 0.04, 0), 0.04F), .count = 1};
    v3 centre = v3_from(b.shape.as.sphere.centre);
    double radius = b.shape.as.sphere.radius;
    int hits = 0;
    int misses = 0;
    for (uint64_t i = 0; i < 500; i++) {
        rng d = make_rng(2026, 0, i);
        v3 origin = v3_from(v3_rounded(v3_along(in_cube(&d), v3_axis(1), 0.5)));
        // The sum of three uniform numbers from -1 to 1 is close to a standard normal one.
        v3 aim = centre;
        for (int term = 0; term < 3; term++) {
            aim = v3_along(aim, in_cube(&d), radius);
        }
        b.rays[0] = (rg_ray){v3_rounded(origin), v3_rounded(v3_unit(v3_sub(aim, origin))), 1e-4F, 1e30F};
        run_block(&plan.config.query, &b);
        double got = b.answers[SINGLE_T].t[0];
        v3 oc = v3_sub(origin, centre);
        double half_b = v3_dot(oc, v3_from(b.rays[0].direction));
        double discriminant = half_b * half_b - (v3_dot(oc, oc) - radius * radius);
        if (discriminant < -0.05 * radius * radius) {
            cr_assert(isinf(got));
            misses++;
        } else if (discriminant > 0.05 * radius * radius) {
            double want = -half_b - sqrt(discriminant);
            double allowed = 16 * U * (v3_dot(oc, oc) / sqrt(discriminant) + want);
            cr_assert(fabs(got - want) <= allowed);
            cr_assert(fabs(v3_length(v3_along(oc, v3_from(b.rays[0].direction), got)) - radius) <=
                      allowed + 4 * U);
            hits++;
        }
    }
    cr_expect(hits > 150 && misses > 250, "%d hits, %d misses", hits, misses);
}

Test(reference, the_textbook_sphere_keeps_the_formula_bound_only) {
    verify_plan plan = quick_plan("textbook", 10000);
    plan.shapes = 1U << RG_SPHERE;
    bool passed = false;
    cr_expect(verify_total(&plan, &passed).worst.verdict.error > 1000);
    cr_expect(!passed);
    plan.config.bound = BOUND_FORMULA;
    cr_expect(verify_total(&plan, &passed).worst.verdict.error > 1);
    cr_expect(passed);
}

// The baseline must be a real one: near ordinary shapes, it is right to a few digits.
Test(reference, every_textbook_kernel_agrees_with_the_library_on_ordinary_rays) {
    verify_plan textbook = quick_plan("textbook", 0);
    for (unsigned i = 0; i < 2 * RG_LAST_SIMPLE; i++) {
        block b = {standard_shape((rg_kind)(i / 2 + 1)), .count = BLOCK_RAYS};
        query q = {textbook.config.query.subject, i % 2 ? METHOD_MARCH_PLAIN : METHOD_EXACT,
                   rg_default_march_options(), true};
        if (!find_routine(q.subject, q.method, b.shape.kind)) {
            continue;
        }
        shape_info s = describe_shape(&b.shape);
        for (size_t r = 0; r < BLOCK_RAYS; r++) {
            b.rays[r] = draw_ray(
                &(ray_source){1, r % 4 ? FAMILY_AIMED : FAMILY_INSIDE, b.shape.kind, &b.shape, FULL_RANGE},
                &s, r);
            b.rays[r].tmin = 0.01F;
            b.rays[r].tmax = 20;
        }
        run_block(&q, &b);
        const float *t = b.answers[richest_form(&q, b.shape.kind)].t;
        for (size_t r = 0; r < BLOCK_RAYS; r++) {
            rg_march_options plainly = plain_march();
            float want = is_march(q.method) ? rg_march_t(&b.shape, &b.rays[r], &plainly)
                                            : rg_first_t(&b.shape, &b.rays[r]);
            cr_assert(t[r] == want || fabsf(t[r] - want) < 2e-3F, "%s: %g, not %g", shape_name(b.shape.kind),
                      t[r], want);
        }
    }
}
