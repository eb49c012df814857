// Right kernels, written as people write them, raise no alarm.
#include "support.h"

#include "base/memory.h"
#include "base/text.h"
#include "suites/rays/drawing.h"
#include "suites/rays/views.h"
#include "suites/scenes/examples.h"

#include <criterion/parameterized.h>

TestSuite(right_kernels, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define KERNELS "\"$SOURCE\"/suites/tests/kernels"

static const char *const WAYS[] = {"-O2 '-DNUMBER=long double'", "-O2 -DROUND_LAST", "-O2 -DCLOSED",
                                   "-O2 -ffp-contract=off", "-O2 -march=native -ffp-contract=fast"};

ParameterizedTestParameters(right_kernels, pass_everything_however_they_round) {
    static int ways[] = {0, 1, 2, 3, 4};
    return cr_make_param_array(int, ways, SANITIZED ? 1 : COUNT_OF(WAYS));
}

ParameterizedTest(const int *way, right_kernels, pass_everything_however_they_round) {
    const outcome *run =
        shell("raygauge verify --walk --rays %d --kernel " KERNELS "/right.c --cflags \"%s\"",
              SANITIZED ? 256 : 2048, WAYS[*way]);
    expect_in(expect_status(0, run)->out, ": 0 stuck, 0 not alternating, 0 ended inside");
}

Test(right_kernels, the_mesh_example_passes_every_family) {
    expect_status(0, shell("raygauge verify --walk --rays %d --kernel \"$SOURCE\"/examples/mesh.c",
                           SANITIZED ? 500 : 4096));
}

// Wraps the sphere of examples/sphere.c, which it may call as `first(t_min)`.
static void put_sphere_kernel(const char *body) {
    char *text = formatted(
        "#include <float.h>\n#include <math.h>\n#define raygauge_sphere_hit inner\n#include \"%s/examples/sphere.c\"\n"
        "#undef raygauge_sphere_hit\n#define first(from) inner(c, r, origin, direction, from, t_max)\n"
        "static int is_inside(const float *c, double r, const float *o, const float *d, double t) {\n"
        "    return hypot(hypot(o[0] - (double)c[0] + t * d[0], o[1] - (double)c[1] + t * d[1]), o[2] - (double)c[2] + t * d[2]) < r;\n}\n"
        "float raygauge_sphere_hit(const float c[3], float r, RAYGAUGE_RAY) { float t = first(t_min); %s }\n",
        SOURCE_FOLDER, body);
    put_file("k.c", text);
    free(text);
}

Test(right_kernels, each_usual_value_for_a_miss_and_each_place_to_start_passes) {
    static const char *const KERNEL_ROWS[][2] = {
        {"return t == t_max ? FLT_MAX : t;", ""},
        {"return t == t_max ? INFINITY : t;", ""},
        {"return t == t_max ? -1 : t;", "--conventions negative-miss"},
        {"return is_inside(c, r, origin, direction, 0) ? t_max : t;", "--conventions inside-miss"},
        {"return is_inside(c, r, origin, direction, t_min) ? t_max : t;", "--conventions inside-miss"},
        {"return is_inside(c, r, origin, direction, 0) ? 0 : t;", "--conventions inside-zero"},
        {"return is_inside(c, r, origin, direction, t_min) ? t_min : t;", "--conventions inside-zero"},
        {"return is_inside(c, r, origin, direction, 0) ? 0 : t;",
         "--conventions inside-zero --bound formula"},
        {"return is_inside(c, r, origin, direction, 0) ? t_max : t;",
         "--conventions inside-miss --bound formula"}};
    for (size_t i = 0; i < COUNT_OF(KERNEL_ROWS); i++) {
        put_sphere_kernel(KERNEL_ROWS[i][0]);
        expect_status(0, shell("raygauge verify --rays 4096 --kernel k.c %s", KERNEL_ROWS[i][1]));
    }
    put_sphere_kernel("return t == t_max ? -1 : t;");
    expect_in(expect_status(1, shell("raygauge verify --rays 4096 --kernel k.c"))->out,
              "--conventions sphere:negative-miss");
    put_sphere_kernel("return t;");
    expect_status(
        1, shell("raygauge verify --rays 4096 --kernel k.c --conventions inside-zero --bound formula"));
}

Test(right_kernels, flt_max_is_a_miss_in_a_full_hit_and_in_a_file) {
    shell("sed 's/? (float)found.t : t_max;/? (float)found.t : 0x1.fffffep127F;/' " KERNELS
          "/right.c >k.c; grep -q 0x1.fffffep127F k.c || rm k.c");
    expect_status(0, shell("raygauge verify --rays 2048 --kernel k.c --cflags -O0 --shape sphere,triangle"));
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz,tmin,tmax\n-3,5,0,1,0,0,0,10\n");
    const char *verify = "raygauge verify \"$SOURCE\"/examples/sphere.json --input rays.csv --answers -";
    expect_status(0, shell("echo 3.4028235e38 | %s", verify));
    expect_status(0, shell("echo -1 | %s --conventions negative-miss", verify));
    expect_status(1, shell("echo -1 | %s", verify));
    expect_status(1, shell("echo 1e30 | %s", verify));
}

Test(right_kernels, a_scene_too_simple_for_a_family_does_not_fail_them) {
    put_file("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    expect_status(0, shell("raygauge verify one.obj --rays 2000"));
}

static void expect_true_answers_to_pass(ray_source source, size_t runs) {
    for (source.family = 0; source.family < FAMILY_COUNT; source.family++) {
        for (uint64_t run = 0; run < runs && !family_unfit(&source) && !is_view(source.family); run++) {
            enum { DRAWN = 8 };
            shape_info s = draw_shape_info(&source, run * RAYS_PER_SHAPE);
            rg_ray rays[DRAWN];
            draw_rays(&source, &s, run * DRAWN, DRAWN, rays, nullptr);
            for (size_t i = 0; i < DRAWN; i++) {
                verdict v;
                judge(test_oracle(), &(rules){0}, &s.shape, 1, &rays[i],
                      &(answer){true_hit(test_oracle(), &s.shape, &rays[i]), HAS_RG_HIT}, &v);
                char *scene = v.fault != FAULT_NONE || v.undecided ? scene_text(&s.shape) : nullptr;
                cr_expect_null(scene, "%s on %s ray %zu of %s", fault_words(v.fault),
                               FAMILIES[source.family].name, run * DRAWN + i, scene);
                free(scene);
            }
        }
    }
}

Test(right_kernels, the_oracles_own_answers_pass_on_every_shape) {
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        if (kind != RG_COMPOSITION) {
            expect_true_answers_to_pass((ray_source){3, .kind = kind, .range = FULL_RANGE},
                                        SANITIZED ? 1 : 6);
        }
    }
}

Test(right_kernels, the_oracles_own_answers_pass_on_compositions) {
    for (int seed = 0; seed < (SANITIZED ? 6 : 40); seed++) {
        char name[32];
        snprintf(name, sizeof name, "random-%d", seed);
        rg_shape shape = example(seed < 5 ? EXAMPLE_NAMES[seed] : name);
        expect_true_answers_to_pass((ray_source){3, .kind = shape.kind, &shape, FULL_RANGE}, 1);
        rg_free_shape(&shape);
    }
}

Test(right_kernels, an_answer_in_a_file_is_exact_unless_it_says_otherwise) {
    put_file("torus.json", "{\"shape\": \"torus\", \"centre\": [0, 0, 0], \"major\": 2, \"minor\": 1}");
    for (const char *const *name = (const char *[]){"torus.json", "example:blend", nullptr}; *name; name++) {
        step("raygauge rays %s --rays 64 >rays.csv", *name);
        step("raygauge trace %s rays.csv --kernel oracle >true.csv", *name);
        step("raygauge trace %s rays.csv >own.csv", *name);
        step("raygauge trace %s rays.csv --method march | cut -d, -f1,2 >marched.csv", *name);
        step("raygauge verify %s --input rays.csv --answers true.csv", *name);
        expect_status(1, shell("raygauge verify %s --input rays.csv --answers marched.csv", *name));
        step("raygauge verify %s --input rays.csv --answers marched.csv --method march", *name);
    }
    step("raygauge verify example:blend --input rays.csv --answers own.csv");
}
