// Faults that have been reported against public ray kernels, each as a small input with its right answer.
#include "base/memory.h"
#include "support.h"

typedef struct field_case {
    const char *kind;
    rg_shape shape;
    rg_vec3 origin, direction;
    double t;
} field_case;

static void expect_t(const field_case *c) {
    rg_ray ray = rg_make_ray(c->origin, c->direction);
    rg_hit truth = true_hit(test_oracle(), &c->shape, &ray);
    cr_expect(truth.t == c->t || fabs(truth.t - c->t) <= 2 * U * c->t, "%s: the oracle says %.9g", c->kind,
              truth.t);
    for (rg_isa isa = 0; isa < RG_ISA_COUNT && rg_set_isa(isa); isa++) {
        rg_hit hit = rg_first_hit(&c->shape, &ray);
        cr_expect(hit.t == c->t || (isfinite(c->t) && fabs(hit.t - c->t) <= 4 * U * c->t), "%s: %.9g",
                  c->kind, hit.t);
        cr_expect(hit.entering == truth.entering &&
                      v3_length(v3_sub(v3_from(hit.normal), v3_from(truth.normal))) < 1e-3,
                  "%s", c->kind);
        cr_expect_eq(verdict_on((rules){0}, c->shape, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE, "%s",
                     c->kind);
    }
}

Test(field_cases, closed_forms) {
    rg_shape small = rg_make_sphere(at(0, 0, 0), 0.125F);
    rg_shape unit = rg_make_sphere(at(0, 0, 0), 1);
    rg_shape flat = rg_make_box(at(40, 27, -50), at(52, 29, -50));
    rg_shape cube = rg_make_box(at(32, 32, 32), at(96, 96, 96));
    const field_case cases[] = {
        {"small and far: lost", small, at(-700, 0.12, 0), at(1, 0, 0), 699.965},
        {"small and far: false hit", small, at(-700, 0.13, 0), at(1, 0, 0), INFINITY},
        {"start inside", unit, at(0, 0, 0), at(1, 0, 0), 1},
        {"along the axis, from inside", rg_make_cylinder(at(0, -2, 0), at(0, 2, 0), 3), at(0, 0, 0),
         at(0, 1, 0), 2},
        {"along the axis, from outside", rg_make_capsule(at(0, -1, 0), at(0, 1, 0), 0.5F), at(0, -4, 0),
         at(0, 1, 0), 2.5},
        {"zero component, flat box", flat, at(0, 0, 0), at(0, 0.49, -0.875), INFINITY},
        {"flat box, head on", flat, at(45, 28, 0), at(0, 0, -1), 50},
        {"in the plane of the lower face", cube, at(16, 32, 64), at(1, 0, 0), 16},
        {"in the plane of the upper face", cube, at(16, 96, 64), at(1, 0, 0), 16},
        {"in the plane of a face, zeros negated", cube, at(16, 32, 64), at(1, -0.0, -0.0), 16},
        {"parallel to a plane", rg_make_plane(at(0, 0, 0), at(0, 1, 0)), at(0, 1, 0), at(1, 0, 0), INFINITY},
        {"behind the origin", unit, at(0, 0, 5), at(0, 0, 1), INFINITY},
        {"short direction", rg_make_capsule(at(-1, 0, 0), at(1, 0, 0), 1), at(0, -3, 0), at(0, 0x1p-16, 0),
         131072},
        {"a torus's inner sheet", rg_make_torus(at(0, 0, 0), 1, 2), at(0, 0, 0), at(1, 0, 0), 3},
        {"a torus, off its plane", rg_make_torus(at(0, 0, 0), 2, 1), at(-5, 0, 0.6), at(1, 0, 0), 2.2},
        {"past a small cone", rg_make_cone(at(0, 0, 0.05), at(0, 0, 0), 0.0125F), at(0.2, -1, 0.025),
         at(0, 1, 0), INFINITY},
        {"tiny triangle", rg_make_triangle(at(0, 0, 0), at(2e-4, 0, 0), at(0, 2e-4, 0)), at(5e-5, 5e-5, -1),
         at(0, 0, 1), 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_t(&cases[i]);
    }
}

Test(field_cases, shared_edge) {
    rg_shape lower = rg_make_triangle(at(-5, -5, 0), at(5, -5, 0), at(5, 5, 0));
    rg_shape upper = rg_make_triangle(at(-5, -5, 0), at(5, 5, 0), at(-5, 5, 0));
    for (int i = -30000; i <= 30000; i++) {
        rg_ray ray = rg_make_ray(at(0, 0, 8), at(i * 2e-5, i * 2e-5, -1));
        cr_assert(fabsf(fminf(rg_first_t(&lower, &ray), rg_first_t(&upper, &ray)) - 8) <= 32 * U, "%d", i);
    }
}

// The faces differ in size, so each works in a unit of its own.
Test(field_cases, shared_vertex) {
    enum { FACES = 7 };
    for (uint64_t fan = 0; fan < 300; fan++) {
        rng d = make_rng(11, 0, fan);
        v3 apex = v3_from(v3_rounded(in_cube(&d)));
        rg_vec3 rim[FACES];
        for (int i = 0; i < FACES; i++) {
            double angle = 2 * M_PI * i / FACES;
            rim[i] =
                v3_rounded(v3_along(apex, (v3){cos(angle), sin(angle), -0.3}, any_magnitude(&d, 0.01, 2)));
        }
        for (int ray_packet = 0; ray_packet < 100; ray_packet++) {
            rg_vec3 origin = v3_rounded(v3_along(v3_along(apex, v3_axis(2), -3), in_cube(&d), 1));
            rg_ray ray = rg_make_ray(origin, v3_rounded(v3_sub(apex, v3_from(origin))));
            int hits = 0;
            for (int i = 0; i < FACES; i++) {
                rg_shape face = rg_make_triangle(v3_rounded(apex), rim[i], rim[(i + 1) % FACES]);
                hits += rg_any_hit(&face, &ray) == RG_HIT;
            }
            cr_assert(hits > 0);
        }
    }
}

Test(field_cases, shallow_approach) {
    rg_shape plane = rg_make_plane(at(0, 0, 0), at(0, 1, 0));
    rg_ray ray = {at(0, 1, 0), at(sqrt(1 - 1e-4), -0.01, 0), 0, 1000};
    rg_march_options options = plain_march();
    rg_hit hit = rg_march(&plane, &ray, &options);
    cr_expect(hit.status == RG_UNRESOLVED && hit.steps == 512 && hit.t > 99 && hit.t < 100);
    options.max_steps = 1000;
    hit = rg_march(&plane, &ray, &options);
    cr_expect(hit.status == RG_HIT && fabsf(hit.t - 100) <= 0.011F);
}
