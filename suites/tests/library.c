// The library's promises about its calls: the same bits everywhere, and invalid input refused.
#include "base/memory.h"
#include "suites/rays/drawing.h"
#include "support.h"

#include <stdlib.h>

enum { COUNT = 1237 }; // Over a block of the march, and no multiple of any vector.

typedef struct batch {
    rg_ray rays[COUNT];
    float in[8][COUNT], out[4][COUNT + 1], t_only[COUNT + 1];
    uint8_t status[COUNT + 1], entering[COUNT + 1], any[COUNT + 1];
    uint8_t exact[COUNT + 1];
    uint32_t steps[COUNT + 1], primitive[COUNT + 1];
} batch;

// Every seventh ray is garbage, which must not disturb its neighbours.
static rg_rays fill(batch *b, const rg_shape *shape) {
    shape_info s = describe_shape(shape);
    rng d = make_rng(9, shape->kind, 0);
    memset(b, 0x55, sizeof *b);
    for (size_t i = 0; i < COUNT; i++) {
        b->rays[i] = draw_ray(&(ray_source){9, FAMILY_NONUNIT, shape->kind, shape, FULL_RANGE}, &s, i);
        uint32_t bits[8];
        memcpy(bits, &b->rays[i], sizeof bits);
        for (int c = 0; c < 8; c++) {
            bits[c] =
                i % 7 == 0 && one_in(&d, 3) ? random_bits(&d) | (one_in(&d, 4) ? 0x7f800000 : 0) : bits[c];
            memcpy(&b->in[c][i], &bits[c], sizeof(float));
        }
        memcpy(&b->rays[i], bits, sizeof bits);
    }
    return (rg_rays){COUNT,    b->in[0], b->in[1], b->in[2], b->in[3],
                     b->in[4], b->in[5], b->in[6], b->in[7], 1};
}

static bool same_hit(rg_hit a, rg_hit b) {
    return a.status == b.status && same_bits(a.t, b.t) && same_bits(a.normal.x, b.normal.x) &&
           same_bits(a.normal.y, b.normal.y) && same_bits(a.normal.z, b.normal.z) &&
           a.entering == b.entering && a.steps == b.steps && a.primitive == b.primitive && a.exact == b.exact;
}

static void expect_every_form_to_give(const rg_hit *wanted, const rg_shape *shape,
                                      const rg_march_options *marched, batch *b) {
    rg_rays rays = fill(b, shape);
    rg_hits hits = {b->status,   b->out[0], b->out[1],    b->out[2], b->out[3],
                    b->entering, b->steps,  b->primitive, b->exact};
    if (marched) {
        rg_march_batch(shape, &rays, marched, &hits);
        rg_march_batch(shape, &rays, marched, &(rg_hits){.t = b->t_only, .status = b->any});
    } else {
        rg_first_hit_batch(shape, &rays, &hits);
        rg_first_t_batch(shape, &rays, b->t_only);
        rg_any_hit_batch(shape, &rays, b->any);
    }
    for (size_t i = 0; i < COUNT; i++) {
        const rg_ray *ray = &b->rays[i];
        rg_hit batched = {b->status[i],    b->out[0][i], {b->out[1][i], b->out[2][i], b->out[3][i]},
                          b->primitive[i], b->steps[i],  b->entering[i],
                          b->exact[i]};
        cr_assert(same_hit(batched, wanted[i]) &&
                      same_hit(marched ? rg_march(shape, ray, marched) : rg_first_hit(shape, ray), wanted[i]),
                  "%s, ray %zu on %s", shape_name(shape->kind), i, rg_isa_name(rg_get_isa()));
        cr_assert(same_bits(b->t_only[i], wanted[i].t) &&
                  same_bits(marched ? rg_march_t(shape, ray, marched) : rg_first_t(shape, ray), wanted[i].t));
        cr_assert(b->any[i] == wanted[i].status && (marched || rg_any_hit(shape, ray) == wanted[i].status));
    }
    cr_assert(b->status[COUNT] == 0x55 && b->any[COUNT] == 0x55 && b->steps[COUNT] == 0x55555555 &&
              same_bits(b->t_only[COUNT], b->out[0][COUNT]));
}

static void expect_the_same_bits(const rg_shape *shape, rg_method how) {
    static batch b;
    static rg_hit wanted[COUNT];
    rg_march_options options = rg_default_march_options();
    options.method = how;
    cr_assert(rg_set_isa(RG_ISA_BASELINE));
    fill(&b, shape);
    for (size_t r = 0; r < COUNT; r++) {
        wanted[r] = rg_march(shape, &b.rays[r], &options);
    }
    for (rg_isa isa = 0; isa < RG_ISA_COUNT && rg_set_isa(isa); isa++) {
        expect_every_form_to_give(wanted, shape, how == RG_EXACT ? nullptr : &options, &b);
    }
}

Test(library, every_call_on_every_instruction_set_gives_the_same_bits) {
    for (unsigned i = 0; i < 3 * 4 * RG_LAST_SIMPLE; i++) {
        ray_source source = {9, FAMILY_SCALED, (rg_kind)(i / 3 % RG_LAST_SIMPLE + 1), nullptr, FULL_RANGE};
        rg_shape shape = draw_shape_info(&source, (uint64_t)i * RAYS_PER_SHAPE).shape;
        expect_the_same_bits(&shape, (rg_method)(i % 3));
    }
}

Test(library, compositions_give_the_same_bits_too) {
    static const char *const NAMES[] = {"csg",      "balls-200", "blend",      "noisy",   "random-1",
                                        "random-4", "random-29", "random-151", "mesh-300"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        rg_shape shape = example(NAMES[i]);
        for (rg_method how = RG_MARCH; how <= RG_EXACT; how++) {
            expect_the_same_bits(&shape, how);
        }
        rg_free_shape(&shape);
    }
}

Test(library, threads_and_default_intervals_change_nothing) {
    enum { MANY = 100003 };
    rg_shape shape = standard_shape(RG_CAPSULE);
    shape_info s = describe_shape(&shape);
    float (*columns)[MANY] = zeroed(7, sizeof *columns);
    rg_ray *each = zeroed(MANY, sizeof *each);
    for (size_t i = 0; i < MANY; i++) {
        each[i] = draw_ray(&(ray_source){1, FAMILY_AIMED, shape.kind, &shape, FULL_RANGE}, &s, i);
        for (int axis = 0; axis < 3; axis++) {
            columns[axis][i] = (float)v3_at(v3_from(each[i].origin), axis);
            columns[3 + axis][i] = (float)v3_at(v3_from(each[i].direction), axis);
        }
    }
    rg_first_t_batch(&shape,
                     &(rg_rays){MANY, columns[0], columns[1], columns[2], columns[3], columns[4], columns[5],
                                .threads = 3},
                     columns[6]);
    for (size_t i = 0; i < MANY; i++) {
        cr_assert(same_bits(columns[6][i], rg_first_t(&shape, &each[i])));
    }
    free(columns);
    free(each);
}

Test(library, bad_rays_are_invalid) {
    const rg_ray bad[] = {
        {at(NAN, 0, 0), at(1, 0, 0), 0, 9},   {at(0, 0, 0), at(1, NAN, 0), 0, 9},
        {at(0, 0, 0), at(0, 0, -0.0), 0, 9},  {at(0, INFINITY, 0), at(1, 0, 0), 0, 9},
        {at(0, 0, 0), at(1, 0, 0), NAN, 9},   {at(0, 0, 0), at(1, 0, 0), 0, NAN},
        {at(0, 0, 2e18), at(0, 0, -1), 0, 9}, {at(0, 0, 0), at(2e18, 0, 0), 0, 9},
        {at(0, 0, 0), at(8e-16, 0, 0), 0, 9},
    };
    for (rg_kind kind = RG_SPHERE; kind <= RG_LAST_SIMPLE; kind++) {
        rg_shape shape = standard_shape(kind);
        for (size_t i = 0; i < COUNT_OF(bad); i++) {
            cr_expect(rg_first_hit(&shape, &bad[i]).status == RG_INVALID &&
                      rg_any_hit(&shape, &bad[i]) == RG_INVALID);
            cr_expect(isnan(rg_first_t(&shape, &bad[i])) &&
                      rg_march(&shape, &bad[i], nullptr).status == RG_INVALID);
        }
    }
}

Test(library, bad_shapes_are_refused_with_a_reason) {
    const rg_shape bad[] = {
        rg_make_sphere(at(0, 0, 0), -1),
        rg_make_sphere(at(0, 0, 0), NAN),
        rg_make_sphere(at(0, 0, 0), 1e-20F),
        rg_make_sphere(at(1e19, 0, 0), 1),
        rg_make_plane(at(0, 0, 0), at(0, 0, 0)),
        rg_make_box(at(0, 1, 0), at(1, 0, 1)),
        rg_make_box(at(0, NAN, 0), at(1, 1, 1)),
        rg_make_infinite_cylinder(at(0, 0, 0), at(0, INFINITY, 0), 1),
        rg_make_cylinder(at(1, 1, 1), at(1, 1, 1), 1),
        rg_make_capsule(at(0, 0, 0), at(NAN, 0, 0), 1),
        rg_make_triangle(at(1, 1, 1), at(1, 1, 1), at(1, 1, 1)),
        rg_make_torus(at(0, 0, 0), 0, 2),
    };
    rg_ray ray = rg_make_ray(at(0, 0, -5), at(0, 0, 1));
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        float zero = 0;
        float one = 1;
        uint8_t status = RG_HIT;
        rg_any_hit_batch(&bad[i], &(rg_rays){1, &zero, &zero, &zero, &one, &one, &one, nullptr, nullptr, 1},
                         &status);
        cr_expect(bad[i].problem && rg_any_hit(&bad[i], &ray) == RG_INVALID && status == RG_INVALID,
                  "shape %zu", i);
    }
    cr_expect(isnan(rg_first_t(&(rg_shape){0}, &ray)));
}

Test(library, a_segment_runs_from_0_to_1) {
    rg_shape sphere = rg_make_sphere(at(0, 0, 0), 1);
    rg_ray through = rg_make_segment(at(-3, 0, 0), at(5, 0, 0));
    rg_ray stopping_short = rg_make_segment(at(-3, 0, 0), at(-1.001, 0, 0));
    cr_expect_eq(rg_first_t(&sphere, &through), 0.25F);
    cr_expect_eq(rg_any_hit(&sphere, &stopping_short), RG_MISS);
}

Test(library, collapsed_shapes_are_harmless) {
    const rg_shape collapsed[] = {rg_make_capsule(at(1, 2, 3), at(1, 2, 3), 1),
                                  rg_make_box(at(0, 1, 1), at(2, 1, 1)),
                                  rg_make_triangle(at(0, 0, 0), at(2, 4, 6), at(1, 2, 3)),
                                  rg_make_triangle(at(0, 0, 0), at(2, 4, 6), at(2, 4, 6))};
    for (size_t i = 0; i < COUNT_OF(collapsed); i++) {
        verify_plan plan = quick_plan("builtin", 900);
        plan.scene = &collapsed[i];
        bool passed = false;
        verify_total(&plan, &passed);
        cr_expect(passed, "shape %zu", i);
    }
}
