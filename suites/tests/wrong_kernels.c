// Wrong kernels that only a thorough verify catches, and what it must not pass over in silence.
#include "base/memory.h"
#include "support.h"

TestSuite(wrong_kernels, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// These are the first of a default run's rays, so what they catch, that catches too. A shard is spared the
// search for a range in which the kernel passes.
#define VERIFY "raygauge verify --rays 4096 --shard 1/1 "
#define KERNELS "\"$SOURCE\"/suites/tests/kernels"
#define SPHERE "\"$SOURCE\"/examples/sphere.c"
#define BATCH "--kernel " KERNELS "/flawed_batch.c --source " SPHERE
#define MESH "--shape mesh --kernel " KERNELS "/flawed_mesh.c --source " KERNELS "/flawed.c"

Test(wrong_kernels, a_batch_is_judged_at_every_length_and_alignment) {
    static const char *const FLAWS[][2] = {{"DROPS_TAIL_OF_4", "answers unwritten"},
                                           {"DROPS_TAIL_OF_8", "answers unwritten"},
                                           {"DROPS_TAIL_OF_16", "answers unwritten"},
                                           {"ANSWERS_ONLY_64", "at index 64 in a batch of 65"},
                                           {"COUNTS_IN_8_BITS", "in a batch of 256"},
                                           {"COUNTS_IN_16_BITS", "in a batch of 65811"},
                                           {"READS_BY_16_BITS", "in a batch of 65811"},
                                           {"WRITES_PAST_THE_END", "writes outside its array"},
                                           {"WRITES_WHEN_EMPTY", "in a batch of 0"},
                                           {"READS_PAST_THE_END", "end where memory does"},
                                           {"NEEDS_ALIGNMENT", "crashes"},
                                           {"TAIL_IGNORES_T_MIN", "outside the ray's interval"},
                                           {"LOOPS_IN_8_BITS", "no answer in 3 s, in a batch of 256"},
                                           {"COPIES_WHEN_COHERENT", "when `coherent` is set"}};
    expect_status(0, shell(VERIFY BATCH));
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        expect_in(expect_status(1, shell(VERIFY BATCH " --cflags '-O2 -DFLAW=%s'", FLAWS[i][0]))->out,
                  FLAWS[i][1]);
    }
}

Test(wrong_kernels, a_batchs_failure_is_saved_so_that_it_fails_again) {
    for (const char *const *flaw = (const char *[]){"ANSWERS_ONLY_64", "WRITES_PAST_THE_END", nullptr}; *flaw;
         flaw++) {
        expect_status(
            1,
            shell("rm -rf saved; " VERIFY BATCH " --family aimed --cflags -DFLAW=%s --corpus saved", *flaw));
        const char *link = "cc -I\"$SOURCE\"/kernels/include $(ls saved/*.c | head -1) " KERNELS
                           "/flawed_batch.c " SPHERE " -lm";
        expect_status(1, shell("%s -DFLAW=%s && ./a.out", link, *flaw));
        expect_status(0, shell("%s && ./a.out", link));
        expect_in(
            shell(VERIFY BATCH " --family behind --cflags -DFLAW=%s --corpus saved | grep '^  corpus'", *flaw)
                ->out,
            "FAIL");
    }
}

Test(wrong_kernels, what_is_timed_is_judged) {
    const char *cases = "--filter sphere/exact/camera/.*/batch/";
    const outcome *run =
        shell("raygauge bench " BATCH
              " --cflags '-O2 -DFLAW=COPIES_WHEN_COHERENT' %s --min-time 0.001 --json head.json",
              cases);
    expect_in(run->out, "; WRONG on ");
    run = shell("raygauge bench " BATCH " %s --min-time 0.001 --json base.json", cases);
    cr_expect_null(strstr(run->out, "WRONG"), "%s", run->out);
    // The times are replaced, so that the head is surely faster.
    shell(
        "sed -i 's/\"items_per_second\": [^,]*/\"items_per_second\": 1e8/' base.json; sed -i 's/\"items_per_second\": [^,]*/\"items_per_second\": 3e8/' head.json");
    run = expect_status(1, shell("raygauge compare base.json head.json"));
    expect_in(run->out, " wrong ");
    expect_in(run->out, "0 faster");
}

Test(wrong_kernels, a_name_that_would_go_unjudged_is_an_error) {
    static const char *const BAD[][3] = {
        {"c", "float raygauge_box_hti(void) { return 0; }", "did you mean raygauge_box_hit?"},
        {"c", "float raygauge_ellipse(void) { return 0; }", "it defines raygauge_ellipse"},
        {"c", "float Raygauge_plane_hit(void) { return 0; }", "did you mean raygauge_plane_hit?"},
        {"c", "float raygage_plane_hit(void) { return 0; }", "did you mean raygauge_plane_hit?"},
        {"c", "int raygauge_sphere_any_hit(void) { return 0; }", "it defines raygauge_sphere_any_hit"},
        {"c", "__attribute__((visibility(\"hidden\"))) float raygauge_box_hti(void) { return 0; }",
         "raygauge_box_hit?"},
        {"c", "const char raygauge_value_quality[] = \"exact\";", "need a raygauge_value"},
        {"cpp", "float raygauge_box_hit(float min[3], float max[3], RAYGAUGE_RAY) { return t_max; }",
         "raygauge_box_hit has C++ linkage"},
        {"cpp",
         "namespace my { float raygauge_box_hit(const float *, const float *, RAYGAUGE_RAY) { return 0; } }",
         "C++ linkage"}};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        put_file("more", BAD[i][1]);
        expect_in(expect_status(
                      2, shell("cat " SPHERE " more >k.%s; " VERIFY "--kernel k.%s", BAD[i][0], BAD[i][0]))
                      ->err,
                  BAD[i][2]);
    }
    put_file("more", "static int raygauge_calls; struct helper { int count(const raygauge_rays *); };\n"
                     "int helper::count(const raygauge_rays *r) { return raygauge_calls += r->count; }");
    expect_status(0, shell("cat " SPHERE " more >k.cpp; " VERIFY "--kernel k.cpp --cflags -O0"));
}

Test(wrong_kernels, the_summary_says_what_was_judged) {
    const outcome *run = shell(VERIFY "--kernel " KERNELS "/flawed.c --shape box,plane");
    expect_in(run->out,
              "\njudged: raygauge_plane_hit, raygauge_box_hit\nNOT judged: raygauge_sphere_full_hit,");
    put_file("s.json", "{\"shape\": \"triangle\", \"a\": [0, 0, 0], \"b\": [1, 0, 0], \"c\": [0, 1, 0]}");
    put_file("rays.csv", "id,ox,oy,oz,dx,dy,dz\n1,0.25,0.5,2,0,0,-1\n2,nan,0,0,0,0,1\n");
    put_file("answers.csv", "t,Normal X,normal_y,normal.z,u,v,colour\n2,0,0,1,0.25,0.5,red\ninf\n");
    run = expect_status(0, shell("raygauge verify s.json --input rays.csv --answers answers.csv"));
    expect_in(run->out, "\njudged: t, the normal, u and v\n");
    expect_in(run->out, "NOT judged: the column \"id\" of rays.csv, the column \"colour\" of answers.csv\n");
    expect_in(run->out, "invalid rays, which only must not hit: 1 of 2");
}

Test(wrong_kernels, every_column_that_has_a_meaning_is_judged) {
    put_file("s.json", "{\"shape\": \"triangle\", \"a\": [0, 0, 0], \"b\": [1, 0, 0], \"c\": [0, 1, 0]}");
    put_file("s.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n0.25,0.5,2,0,0,-1\n");
    static const char *const WRONG[][2] = {{"t,normal_x,normal_y,normal_z\n2,0,0,-1\n", "wrong normal"},
                                           {"t,u,v\n2,9,9\n", "barycentric"},
                                           {"t,u,v\n2,0.5,0.25\n", "barycentric"},
                                           {"t,front_face\n2,false\n", "entering and leaving"}};
    for (size_t i = 0; i < 2 * COUNT_OF(WRONG); i++) {
        put_file("answers.csv", WRONG[i / 2][0]);
        expect_in(expect_status(1, shell("raygauge verify s.%s --input rays.csv --answers answers.csv",
                                         i % 2 ? "obj" : "json"))
                      ->out,
                  WRONG[i / 2][1]);
    }
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz,t_max\n0.25,0.5,2,0,0,-1,1.5\n");
    expect_status(1, shell("echo 2 | raygauge verify s.json --input rays.csv --answers -"));
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\nnan,nan,nan,nan,nan,nan\n0,0,0,0,0,0\n");
    expect_in(expect_status(2, shell("raygauge verify s.json --input rays.csv"))->err,
              "none of its rays is valid");
}

// Each changes the first line of one of right.c's functions, and must be caught in the plainest working
// range.
Test(wrong_kernels, odd_intervals_and_degenerate_shapes_are_drawn_in_every_range) {
    static const char *const FLAWS[][3] = {
        {"sphere", "t_min = fmaxf(t_min, 0);", "when t_min is negative"},
        {"plane", "if (length(from(normal)) < 0.01) return NO_CROSSING;", "when the shape is degenerate"},
        {"infinite_cylinder", "if (length(from(axis)) < 0.01) return NO_CROSSING;",
         "when the shape is degenerate"},
        {"capsule", "if (length(minus(from(a), from(b))) == 0) return NO_CROSSING;",
         "when the shape is degenerate"},
        {"capsule",
         "real l = length(minus(from(a), from(b))); if (l > 0) if (l < 1e-4 * radius) return NO_CROSSING;",
         "degenerate"},
        {"triangle",
         "if (length(cross(minus(from(a), from(b)), minus(from(a), from(c)))) == 0) return (crossing){1};",
         "degenerate"}};
    const char *range = "--sizes 1:2 --max-distance 4 --max-offset 0";
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        shell("sed '/^static crossing %s(/,/{$/ s/{$/{ %s/' " KERNELS "/right.c >k.c", FLAWS[i][0],
              FLAWS[i][1]);
        expect_in(
            expect_status(1, shell(VERIFY "--kernel k.c --cflags -O0 --shape %s %s", FLAWS[i][0], range))
                ->out,
            FLAWS[i][2]);
        expect_status(
            0, shell(VERIFY
                     "--kernel k.c --cflags -O0 --shape %s %s --conventions forward-intervals,no-degenerate",
                     FLAWS[i][0], range));
    }
    put_edited("k.c", EXAMPLE_SPHERE, "float middle = 0;",
               "if (t_min > t_max) {\n"
               "    float t = raygauge_sphere_hit(centre, radius, origin, direction, t_max, t_min);\n"
               "    return t < t_min ? t : t_max;\n"
               "}\nfloat middle = 0;");
    expect_in(expect_status(1, shell(VERIFY "--kernel k.c %s", range))->out, "when t_min is above t_max");
}

Test(wrong_kernels, boxes_with_a_margin_of_fixed_width_leak_on_a_large_mesh) {
    put_edited("k.c", SOURCE_FOLDER "/suites/tests/kernels/right.c", "0x1p-22 * (", "1e-6 + 0 * (");
    const char *verify = "raygauge verify --kernel k.c --shape mesh --family scaled-seams --rays 16384";
    step("%s --sizes 0.01:0.1", verify);
    expect_in(expect_status(1, shell("%s", verify))->out, "slip between triangles");
}

Test(wrong_kernels, meshes_of_every_kind_are_drawn) {
    static const char *const FLAWS[][2] = {
        {"VERTICES_IN_16_BITS", "trees"},    {"FACES_IN_16_BITS", "trees"},
        {"FACES_IN_PAIRS", "trees"},         {"ROOT_IS_NO_LEAF", "trees"},
        {"NAN_FOR_NO_AREA", "degenerate"},   {"SPLITS_FOR_EVER", "trees"},
        {"SHORT_STACK_LEFT_FIRST", "trees"}, {"SHORT_STACK_RIGHT_FIRST", "trees"},
        {"FLAT_BOXES_ARE_EMPTY", "trees"},   {"ANY_HIT_BY_BOXES", "short"}};
    const char *verify =
        "raygauge verify --rays 8192 --shard 1/1 --sizes 1:2 --max-distance 10 --max-offset 0 " MESH;
    expect_status(0, shell("%s --family trees,degenerate,short", verify));
    for (size_t i = 0; i < COUNT_OF(FLAWS); i += SANITIZED ? 3 : 1) {
        cr_expect_eq(
            shell("%s --family %s --cflags '-O2 -DMESH_FLAW=%s'", verify, FLAWS[i][1], FLAWS[i][0])->status,
            1, "%s", FLAWS[i][0]);
    }
}

Test(wrong_kernels, a_failure_on_a_generated_mesh_comes_with_that_mesh) {
    const char *kernel = MESH " --cflags '-O2 -DMESH_FLAW=FACES_IN_PAIRS'";
    expect_status(1, shell("raygauge verify --rays 1024 --family trees %s --json out.json >log", kernel));
    shell("sed -n 's/^  mesh *//p' log | head -1 >name; sed -n 's/^  ray *//p' log | head -1 >ray.csv");
    expect_status(1, shell("raygauge verify raygauge-corpus/$(cat name) --input ray.csv %s", kernel));
    expect_status(0, shell("grep -q $(cat name) out.json"));
}

Test(wrong_kernels, a_value_functions_declarations_are_tested) {
    put_file("value.c",
             "#include <math.h>\nconst float raygauge_value_box[6] = {-BOX, -BOX, -BOX, BOX, BOX, BOX};\n"
             "const char raygauge_value_quality[] = QUALITY;\n"
             "float raygauge_value(const float p[3]) {\n"
             "    float ball = sqrtf(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) - 1;\n"
             "    float x = fabsf(p[0]) - 1, y = fabsf(p[1]) - 0.5f, z = fabsf(p[2]) - 0.75f;\n"
             "    float max_norm = fmaxf(x, fmaxf(y, z));\n"
             "    float box = hypotf(hypotf(fmaxf(x, 0), fmaxf(y, 0)), fmaxf(z, 0)) + fminf(max_norm, 0);\n"
             "    float torus = hypotf(hypotf(p[0], p[1]) - 0.75f, p[2]) - 0.25f;\n"
             "    return VALUE;\n}\n");
    static const char *const CASES[][4] = {{"ball", "exact", "1", "PASS"},
                                           {"box", "exact", "1", "PASS"},
                                           {"torus", "exact", "1", "PASS"},
                                           {"ball/2", "bound", "1", "PASS"},
                                           {"max_norm", "bound", "1", "PASS"},
                                           {"ball", "exact", "0.8", "outside its declared box"},
                                           {"ball", "none", "0.8", "outside its declared box"},
                                           {"torus", "bound", "0.998", "outside its declared box"},
                                           {"1", "bound", "1", "proves nothing"},
                                           {"1", "none", "1", "proves nothing"},
                                           {"ball/2", "exact", "1", "that far down its gradient"},
                                           {"ball*0.97f", "exact", "1", "that far down its gradient"},
                                           {"max_norm", "exact", "1", "that far down its gradient"},
                                           {"ball*2", "bound", "1", " away"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *const *row = CASES[i];
        const outcome *run = shell(
            "raygauge verify --rays 500 --kernel value.c --cflags \"-O2 '-DVALUE=%s' '-DQUALITY=\\\"%s\\\"' -DBOX=%s\"",
            row[0], row[1], row[2]);
        expect_in(expect_status(strcmp(row[3], "PASS") != 0, run)->out, row[3]);
    }
}

Test(wrong_kernels, a_walk_keeps_the_faults_of_its_first_hits) {
    const outcome *run =
        shell(VERIFY
              "--kernel " KERNELS
              "/flawed.c --cflags -DFLAW=BIAS_OF_40U --shape sphere --family behind --walk | grep '^  walk'");
    expect_in(run->out, "FAIL");
    // A step of fixed length after each hit jumps over the far wall of a small solid.
    put_file(
        "step.c",
        "void raygauge_restart(float o[3], const float d[3], float t, float *t_min) { *t_min = t * 1.000001f + 1e-4f; }");
    expect_in(expect_status(1, shell(VERIFY "--kernel " SPHERE " --source step.c"))->out,
              "loses rays inside the solid");
}
