// Compositions: their exact query, their marches, and the verdict on both.
#include "support.h"

#include "base/memory.h"
#include "perf/bench/handwritten_marches.h"
#include "suites/rays/drawing.h"
#include "suites/scenes/examples.h"

#include <stdlib.h>

#define BALL "{'shape': 'sphere', 'centre': [0, 0, 0], 'radius': 1}"
#define CUBE "{'shape': 'box', 'min': [-1, -1, -1], 'max': [1, 1, 1]}"
#define RING "{'shape': 'torus', 'centre': [0, 0, 0], 'major': 0.75, 'minor': 0.25}"
#define ROD "{'shape': 'cylinder', 'a': [-1, 0, 0], 'b': [1, 0, 0], 'radius': 1}"
#define CONE "{'shape': 'cone', 'apex': [-1, 0, 0], 'base': [1, 0, 0], 'radius': 1}"
#define MARCHED_RING "{'shape': 'elongate', 'by': [0, 0, 0.125], 'part': " RING "}"
#define FLUSH_CUT                                                                                            \
    "{'shape': 'difference', 'parts': [" CUBE                                                                \
    ", {'shape': 'box', 'min': [-0.5, -0.5, 0], 'max': [0.5, 0.5, 1]}]}"
#define ABUTTING                                                                                             \
    "{'shape': 'union', 'parts': [{'shape': 'box', 'min': [-1, -1, -1], 'max': [0, 1, 1]}, {'shape': 'box', 'min': [0, -1, -1], 'max': [1, 1, 1]}]}"

static rules exactly(void) {
    return (rules){.march = with_method(rg_default_march_options(), METHOD_EXACT)};
}

Test(composition, a_flush_cut_leaves_no_skin) {
    rg_shape cut = scene(FLUSH_CUT);
    rg_ray ray = rg_make_ray(at(0, 0, 5), at(0, 0, -1));
    rg_hit hit = rg_first_hit(&cut, &ray);
    cr_expect(hit.t == 5 && hit.entering && hit.exact && hit.primitive == 1 && hit.normal.z == 1);
    cr_expect_eq(true_hit(test_oracle(), &cut, &ray).t, 5);
    cr_expect_eq(verdict_on(exactly(), cut, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(exactly(), cut, ray, hit_at(4)).fault, FAULT_SKIN);
    cr_expect_eq(verdict_on(exactly(), cut, ray, hit_at(6)).fault, FAULT_SKIPPED);
    hit.primitive = 0;
    cr_expect_eq(verdict_on(exactly(), cut, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_PRIMITIVE);
    // A march stops at any zero of the value.
    cr_expect(fabsf(rg_march_t(&cut, &ray, nullptr) - 4) < 1e-3F);
    rg_free_shape(&cut);
}

Test(composition, abutting_parts_leave_no_wall) {
    rg_shape both = scene(ABUTTING);
    rg_ray ray = rg_make_ray(at(-0.5, 0, 0), at(1, 0, 0));
    rg_hit hit = rg_first_hit(&both, &ray);
    cr_expect(hit.t == 1.5F && !hit.entering && hit.primitive == 1 && hit.normal.x == 1);
    cr_expect_eq(verdict_on(exactly(), both, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE);
    cr_expect_eq(verdict_on(exactly(), both, ray, hit_at(0.5)).fault, FAULT_SKIN);
    rg_free_shape(&both);
}

Test(composition, faces_still_coincide_when_the_whole_is_turned_and_moved) {
    rg_shape cut = scene(
        "{'shape': 'translate', 'by': [0.3, 0.7, -0.1], 'part': {'shape': 'rotate', 'axis': [1, 0, 0], 'degrees': 17, 'part': " FLUSH_CUT
        "}}");
    v3 up = {0, -sin(17 * M_PI / 180), cos(17 * M_PI / 180)};
    rng d = make_rng(3, 0, 0);
    for (int i = 0; i < 1000; i++) {
        v3 origin = v3_along(v3_along((v3){0.3, 0.7, -0.1}, up, 5), in_cube(&d), 0.2);
        rg_ray ray = rg_make_ray(v3_rounded(origin), v3_rounded(v3_scaled(up, -1)));
        cr_assert(rg_first_t(&cut, &ray) > 4.6F);
    }
    rg_free_shape(&cut);
}

Test(composition, a_march_from_the_surface_of_a_complement) {
    rg_shape cavity = scene("{'shape': 'complement', 'part': " BALL "}");
    rg_ray ray = rg_make_ray(at(1, 0, 0), at(-0.6, 0.8, 0));
    rg_hit hit = rg_march(&cavity, &ray, nullptr);
    cr_expect(hit.status == RG_HIT && hit.t == 0 && !hit.entering);
    ray.tmin = 0.01F;
    hit = rg_march(&cavity, &ray, nullptr);
    cr_expect(hit.status == RG_HIT && fabsf(hit.t - 1.2F) <= 1e-4F / 0.6F && hit.entering);
    rg_free_shape(&cavity);
}

typedef struct operation_case {
    const char *json;
    double x; // Where a ray coming down the x axis meets it.
    rg_quality quality;
    bool exact;
} operation_case;

static const operation_case OPERATIONS[] = {
    {"'union', 'parts': [" BALL ", " RING "]", 1, RG_DISTANCE_BOUND, true},
    {"'intersection', 'parts': [" CUBE ", {'shape': 'plane', 'point': [0.5, 0, 0], 'normal': [1, 0, 0]}]",
     0.5, RG_DISTANCE_BOUND, true},
    {"'translate', 'by': [2, 0, 0], 'part': " BALL, 3, RG_EXACT_DISTANCE, true},
    {"'rotate', 'axis': [0, 0, 1], 'degrees': -90, 'part': {'shape': 'sphere', 'centre': [0, 2, 0], 'radius': 1}",
     3, RG_EXACT_DISTANCE, true},
    {"'reflect', 'normal': [1, 0, 0], 'part': {'shape': 'sphere', 'centre': [-2, 0, 0], 'radius': 1}", 3,
     RG_EXACT_DISTANCE, true},
    {"'scale', 'factor': 2.5, 'part': " CUBE, 2.5, RG_EXACT_DISTANCE, true},
    {"'offset', 'by': 0.25, 'part': " CUBE, 1.25, RG_EXACT_DISTANCE, true},
    {"'offset', 'by': 0.125, 'part': " RING, 1.125, RG_EXACT_DISTANCE, true},
    {"'offset', 'by': 0.75, 'part': " RING, 1.75, RG_DISTANCE_BOUND, true},
    {"'annulus', 'half_thickness': 0.125, 'part': " RING, 1.125, RG_DISTANCE_BOUND, true},
    {"'offset', 'by': 0.25, 'part': " ROD, 1.25, RG_EXACT_DISTANCE, true},
    {"'annulus', 'half_thickness': 0.25, 'part': " ROD, 1.25, RG_DISTANCE_BOUND, true},
    {"'offset', 'by': -0.25, 'part': " CONE, 0.75, RG_DISTANCE_BOUND, true},
    {"'offset', 'by': 0.25, 'part': " CONE, 1.25, RG_EXACT_DISTANCE, false},
    {"'annulus', 'half_thickness': 0.25, 'part': " BALL, 1.25, RG_DISTANCE_BOUND, true},
    {"'smooth_union', 'radius': 1, 'parts': [" BALL ", " BALL "]", 1.25, RG_DISTANCE_BOUND, false},
    {"'smooth_intersection', 'radius': 1, 'parts': [" BALL ", " BALL "]", 0.75, RG_DISTANCE_BOUND, false},
    {"'smooth_difference', 'radius': 1, 'parts': [" BALL ", {'shape': 'complement', 'part': " BALL "}]", 0.75,
     RG_DISTANCE_BOUND, false},
    {"'elongate', 'by': [2, 0, 0], 'part': " BALL, 3, RG_DISTANCE_BOUND, false},
    {"'repeat', 'period': [3, 3, 3], 'count': [3, 2, 2], 'part': " BALL, 7, RG_DISTANCE_BOUND, true},
    {"'blur', 'by': 0.25, 'part': " CUBE, 1, RG_DISTANCE_BOUND, false},
    // The noise is zero on its lattice.
    {"'displace', 'wavelength': 1, 'amplitude': 0.01, 'octaves': 2, 'part': " BALL, 1, RG_NOT_A_DISTANCE,
     false},
};

Test(composition, each_operation_puts_its_surface_in_place_and_knows_its_quality_and_box) {
    rg_ray ray = rg_make_ray(at(10, 0, 0), at(-1, 0, 0));
    for (const operation_case *c = OPERATIONS; c < OPERATIONS + COUNT_OF(OPERATIONS); c++) {
        rg_shape shape = scene("{'shape': %s}", c->json);
        cr_expect(shape.as.composition->quality == c->quality && shape.as.composition->is_exact == c->exact,
                  "%s", c->json);
        cr_expect(fabs(true_hit(test_oracle(), &shape, &ray).t - (10 - c->x)) < 1e-5, "%s", c->json);
        for (method how = METHOD_EXACT; how < METHOD_RASTER; how++) {
            rg_march_options options = with_method(rg_default_march_options(), how);
            rg_hit hit = rg_march(&shape, &ray, &options);
            bool solved = c->exact && how == METHOD_EXACT;
            cr_expect(fabs(hit.t - (10 - c->x)) <= (solved ? 0 : 2e-3) && hit.normal.x > 0.99F &&
                          hit.entering && hit.exact == solved,
                      "%s: %.9g", c->json, hit.t);
        }
        rg_vec3 lower;
        rg_vec3 upper;
        cr_expect(rg_bounding_box(&shape, &lower, &upper) && upper.x >= c->x && upper.x <= c->x + 0.51, "%s",
                  c->json);
        rg_free_shape(&shape);
    }
}

Test(composition, any_number_of_spans) {
    rg_shape comb = scene(
        "{'shape': 'intersection', 'parts': [{'shape': 'repeat', 'period': [3, 0, 0], 'count': [5000, 1, 1], 'part': " BALL
        "},"
        "{'shape': 'union', 'parts': [{'shape': 'repeat', 'period': [3, 0, 0], 'count': [5000, 1, 1], 'part': {'shape': 'sphere', 'centre': [1.5, 0, 0], 'radius': 0.25}},"
        "{'shape': 'sphere', 'centre': [14997, 0, 0], 'radius': 0.5}]}]}");
    rg_ray ray = rg_make_ray(at(-2, 0, 0), at(1, 0, 0));
    rg_hit hit = rg_first_hit(&comb, &ray);
    cr_expect(hit.t == 14998.5F && hit.primitive == 10000);
    rg_free_shape(&comb);
}

Test(composition, a_marched_part_goes_by_its_own_scale_and_only_where_exact_parts_leave_something) {
    rg_shape scenery = scene(
        "{'shape': 'union', 'parts': [{'shape': 'sphere', 'centre': [0, 5000, 0], 'radius': 1000}, " MARCHED_RING
        "]}");
    rg_ray ray = rg_make_ray(at(10, 0, 0), at(-1, 0, 0));
    rg_hit hit = rg_first_hit(&scenery, &ray);
    cr_expect(fabsf(hit.t - 9) < 3e-4F && hit.primitive == 1 && !hit.exact && hit.steps > 0);
    rg_shape cut = scene("{'shape': 'intersection', 'parts': [" MARCHED_RING
                         ", {'shape': 'box', 'min': [-1, 0.5, -1], 'max': [1, 1, 1]}]}");
    hit = rg_first_hit(&cut, &ray);
    cr_expect(hit.status == RG_MISS && hit.steps == 0);
    rg_free_shape(&scenery);
    rg_free_shape(&cut);
}

Test(composition, offsets_that_cancel_leave_the_parts_exact) {
    rg_shape both = scene(
        "{'shape': 'offset', 'by': 0.25, 'part': {'shape': 'offset', 'by': -0.25, 'part': " ABUTTING "}}");
    rg_ray ray = rg_make_ray(at(-0.5, 0, 0), at(1, 0, 0));
    rg_hit hit = rg_first_hit(&both, &ray);
    cr_expect(hit.t == 1.5F && hit.exact && hit.primitive == 1);
    cr_expect_eq(verdict_on(exactly(), both, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE);
    rg_free_shape(&both);
}

static float wave(const float point[3], void *context) {
    (void)context;
    return point[1] + sinf(point[0]);
}

static float thin_wall(const float point[3], void *context) {
    return 1000 * (fabsf(point[0] - 0.5025F) - *(const float *)context / 2);
}

static rg_shape custom(float (*value)(const float *, void *), void *context, rg_quality quality) {
    rg_custom given = {value, context, at(-INFINITY, -INFINITY, -INFINITY), at(INFINITY, INFINITY, INFINITY),
                       quality};
    return rg_compose(&(rg_node){RG_CUSTOM, .as.custom = given});
}

Test(composition, a_value_that_overestimates_is_bisected) {
    rg_shape shape = custom(wave, nullptr, RG_EXACT_DISTANCE);
    rg_ray ray = rg_make_ray(at(0, 1, 0), at(-M_SQRT1_2, -M_SQRT1_2, 0));
    rg_march_options plainly = plain_march();
    cr_expect(fabsf(rg_march_t(&shape, &ray, &plainly) - 0.722626F) <= 1e-4F);
    cr_expect(fabsf(rg_march_t(&shape, &ray, nullptr) - 0.722626F) <= 1e-4F);
    rg_free_shape(&shape);
}

Test(composition, fixed_steps_find_what_is_thicker_than_a_step_and_take_no_graze_for_a_hit) {
    float thickness = 0.0051F;
    rg_shape wall = custom(thin_wall, &thickness, RG_NOT_A_DISTANCE);
    rg_ray ray = {at(0, 0, 0), at(1, 0, 0), 0, 1};
    rg_march_options options = rg_default_march_options();
    cr_expect(fabsf(rg_march_t(&wall, &ray, &options) - (0.5025F - thickness / 2)) <= 1e-4F);
    thickness = 0.002F;
    rg_hit hit = rg_march(&wall, &ray, &options);
    cr_expect(hit.status == RG_MISS && abs((int)hit.steps - 200) <= 1);
    options.step = 0.0019F;
    cr_expect_eq(rg_march(&wall, &ray, &options).status, RG_HIT);
    rg_ray along = {at(0.5025 - 0.00100005, 0, 0), at(0, 1, 0), 0, 1};
    cr_expect_eq(rg_march(&wall, &along, &options).status, RG_UNRESOLVED);
    cr_expect_eq(rg_march(&wall, &along, nullptr).status, RG_MISS);
    rg_free_shape(&wall);
}

static void expect_to_pass(const char *name, uint64_t rays) {
    static verify_plan plan;
    plan = plan.rays ? plan : quick_plan("builtin", rays);
    rg_shape shape = example(name);
    plan.scene = &shape;
    for (plan.config.query.method = METHOD_EXACT; plan.config.query.method < METHOD_RASTER;
         plan.config.query.method++) {
        bool passed = false;
        cell total = verify_total(&plan, &passed);
        cr_expect(passed && total.counts[FORMS_DIFFER] == 0, "%s, %s: %s", name,
                  METHOD_NAMES[plan.config.query.method], fault_words(total.worst.verdict.fault));
        cr_expect(total.counts[FORCED_HITS] + total.counts[FORCED_MISSES] > 0, "%s", name);
    }
    rg_free_shape(&shape);
}

Test(composition, the_examples_pass_by_every_method) {
    for (const char *const *name = EXAMPLE_NAMES; *name; name++) {
        expect_to_pass(strcmp(*name, "balls") == 0 ? "balls-300" : *name, 32);
    }
}

Test(composition, random_ones_pass_by_every_method) {
    for (int seed = 20; seed < 32; seed++) {
        char name[32];
        snprintf(name, sizeof name, "random-%d", seed);
        expect_to_pass(name, 24);
    }
}

Test(composition, the_marches_written_by_hand_trace_the_same_scenes) {
    for (const char *const *name = EXAMPLE_NAMES; *name; name++) {
        rg_shape shape = example(*name);
        shape_info s = describe_shape(&shape);
        rg_ray rays[BLOCK_RAYS];
        float t[BLOCK_RAYS];
        draw_rays(&(ray_source){1, FAMILY_AIMED, shape.kind, &shape, FULL_RANGE}, &s, 0, BLOCK_RAYS, rays,
                  nullptr);
        rg_march_options plainly = plain_march();
        march_by_hand (*name)(&(call){nullptr, &shape, &plainly, rays, {.count = BLOCK_RAYS}, {.t = t}});
        for (size_t i = 0; i < BLOCK_RAYS; i++) {
            float want = rg_march_t(&shape, &rays[i], &plainly);
            cr_assert(t[i] == want || fabsf(t[i] - want) < 5e-3F, "%s: %g, not %g", *name, t[i], want);
        }
        rg_free_shape(&shape);
    }
}

TestSuite(marchers, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(marchers, faulty_ones_are_caught_through_their_answers) {
    // Each edits the answers of the plain march: $1 is the status, $2 is t and $9 the steps.
    static const char *const FLAWS[][2] = {
        {"$1 == \"hit\" { $2 += 0.01 }", "off the surface"},
        {"$1 == \"unresolved\" { $1 = \"miss\"; $2 = \"inf\" }", "misses where"},
        {"NR > 1 { $1 = \"unresolved\"; $2 = 0; $9 = 16 }", "unresolved without cause"},
    };
    put_file(
        "shell.json",
        "{\"shape\": \"annulus\", \"half_thickness\": 0.002, \"part\": {\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 1}}");
    const char *judged =
        "raygauge verify shell.json --method march-plain --max-steps 16 --input rays.csv --answers";
    step("raygauge rays shell.json --rays 300 >rays.csv");
    step("raygauge trace shell.json rays.csv --method march-plain --max-steps 16 >right.csv");
    step("%s right.csv", judged);
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        const outcome *run = shell("awk -F, -v OFS=, '%s 1' right.csv | %s -", FLAWS[i][0], judged);
        cr_expect_eq(run->status, 1, "%s", FLAWS[i][0]);
        expect_in(run->out, FLAWS[i][1]);
    }
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-3,0,0,1,0,0\n");
    const outcome *run = shell("printf 't\\n3.998\\n' | %s -", judged);
    cr_expect_eq(run->status, 1);
    expect_in(run->out, "skips the first crossing");
}

Test(marchers, a_plugins_value_is_sampled_and_a_false_quality_disproved) {
    const char *source =
        "#include <math.h>\n#include <raygauge/plugin.h>\nconst float raygauge_value_box[6] = {-2, -2, -2, 2, 2, 2};\n"
        "const char raygauge_value_quality[] = QUALITY;\nfloat raygauge_value(const float p[3]) { return VALUE; }\n";
    put_file("value.c", source);
    const char *verify = "raygauge verify --kernel value.c --rays 200 --cflags";
    const outcome *run = shell(
        "%s \"-O2 -DQUALITY='\\\"exact\\\"' -DVALUE='sqrtf(p[0]*p[0]+p[1]*p[1]+p[2]*p[2])-1.5F'\"", verify);
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    expect_in(run->out, "sampled, not certified");
    run = shell("%s \"-O2 -DQUALITY='\\\"exact\\\"' -DVALUE='p[0]*p[0]+p[1]*p[1]+p[2]*p[2]-2'\"", verify);
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "not the distance or bound");
    expect_in(run->out, " away");
    run = shell("%s \"-O2 -DQUALITY='\\\"none\\\"' -DVALUE='p[0]*p[0]+p[1]*p[1]+p[2]*p[2]-2'\"", verify);
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
}

Test(marchers, a_scene_nested_too_deeply_is_refused) {
    put_file("opening", "{\"shape\": \"complement\", \"part\":");
    step("yes \"$(cat opening)\" | head -200 >deep.json");
    step("cat $SOURCE/examples/sphere.json >>deep.json");
    step("yes } | head -200 >>deep.json");
    const outcome *run = shell("raygauge verify deep.json");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "deep.json:201: shapes may be nested at most 200 deep");
}

// Over 96 parts get a tree, and the march then runs from box to box.
Test(clouds, marches_through_many_parts_keep_the_bound_in_few_steps) {
    enum { PARTS = 125 };
    rg_node parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        div_t row = div(i, 5);
        div_t layer = div(row.quot, 5);
        rg_vec3 a = at(row.rem, layer.rem + 0.1 * row.rem, layer.quot);
        rg_vec3 b = at(a.x + 0.2, a.y + 0.3, a.z + 0.1);
        parts[i] = rg_leaf(i % 2 ? rg_make_box(a, b) : rg_make_capsule(a, b, 0.1F));
    }
    for (int blends = 0; blends < 2; blends++) {
        rg_shape cloud = rg_compose(&(rg_node){blends ? RG_SMOOTH_UNION : RG_UNION, .parts = parts, PARTS,
                                               .as.smooth = {blends ? 0.9F : 0}});
        verify_plan plan = quick_plan("builtin", 128);
        plan.scene = &cloud;
        plan.config.query.method = METHOD_MARCH;
        bool passed = false;
        verify_total(&plan, &passed);
        cr_expect(passed);
        rg_ray between_rows = rg_make_ray(at(-1, 2, 0.55), at(1, 0, 0));
        rg_march_options plain = plain_march();
        cr_expect(blends || 4 * rg_march(&cloud, &between_rows, nullptr).steps <
                                rg_march(&cloud, &between_rows, &plain).steps);
        rg_free_shape(&cloud);
    }
}
