// Users' kernels: wrong ones are caught and explained, and right ones pass.
#include "base/files.h"
#include "base/memory.h"
#include "kernels/flaws.h"
#include "support.h"

#include <criterion/parameterized.h>
#include <stdlib.h>

TestSuite(plugins, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define FLAWED "--kernel \"$SOURCE/suites/tests/kernels/flawed.c\""

// The sanitizers slow the oracle too much for default runs, and for every flaw.
#ifdef __SANITIZE_ADDRESS__
#define VERIFY "raygauge verify --rays 4096 "
#define EVERY 6
#else
#define VERIFY "raygauge verify "
#define EVERY 1
#endif

#define FLAW_ROW(name, shape, words) {#name, shape, words},
static const char *const FLAW_ROWS[][3] = {FLAWS(FLAW_ROW)};

ParameterizedTestParameters(plugins, a_flaw_is_caught_and_named) {
    static int rows[COUNT_OF(FLAW_ROWS) / EVERY];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = (int)i * EVERY;
    }
    return cr_make_param_array(int, rows, COUNT_OF(rows));
}

// Its C tests must fail with the flawed kernel and pass with the right one, and its corpus must fail again.
ParameterizedTest(const int *row, plugins, a_flaw_is_caught_and_named) {
    const char *const *flaw = FLAW_ROWS[*row];
    const char *compile =
        "cc -shared -fPIC -I$SOURCE/kernels/include $SOURCE/suites/tests/kernels/flawed.c -lm";
    step("%s -O2 -DFLAW=%s -o k.so", compile, flaw[0]);
    const outcome *run = shell(VERIFY "--kernel k.so --shape %s --corpus saved", flaw[1]);
    cr_assert_eq(run->status, 1, "%s: %s", flaw[0], run->err);
    cr_expect(strstr(run->out, flaw[2]), "%s: no \"%s\" in %s", flaw[0], flaw[2], run->out);
    step("%s -o right.so", compile);
    char **tests = list_files("saved", ".c");
    cr_assert(tests && tests[0], "%s: no test was saved", flaw[0]);
    for (int i = 0; i < 3 && tests[i]; i++) {
        step("cc -c %s -o test.o", tests[i]);
        step("cc test.o ./k.so -o bad");
        step("cc test.o ./right.so -o good");
        cr_expect_neq(shell("./bad")->status, 0, "%s", file_text(tests[i]));
        cr_expect_eq(shell("./good")->status, 0, "%s", file_text(tests[i]));
    }
    free_list(tests);
    if (!strstr(flaw[2], "slip")) {
        run = shell(
            "raygauge verify --kernel k.so --shape %s --family behind --rays 1 --corpus saved | grep '^  corpus .*FAIL'",
            flaw[1]);
        cr_expect_eq(run->status, 0, "%s", flaw[0]);
    }
}

Test(plugins, right_kernels_in_double_raise_no_alarm) {
    const outcome *run = shell(VERIFY FLAWED);
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    expect_in(run->out, "leaks: 0 of");
    run = shell(VERIFY FLAWED " --cflags '-O3 -march=native -ffp-contract=fast'");
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
}

Test(plugins, a_right_kernel_in_binary32_passes_however_it_is_built) {
    static const char *const FLAGS[] = {"-O0", "-O2 -ffp-contract=off",
                                        "-O2 -march=native -ffp-contract=fast", "-O2 -fvisibility=hidden"};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        const outcome *run = shell(VERIFY "--kernel \"$SOURCE/examples/sphere.c\" --cflags '%s'", FLAGS[i]);
        cr_expect_eq(run->status, 0, "%s: %s%s", FLAGS[i], run->out, run->err);
    }
    cr_expect_eq(shell("grep -v raygauge/plugin.h \"$SOURCE/examples/sphere.c\" >'-my kernel.cpp' &&" VERIFY
                       "--kernel='-my kernel.cpp'")
                     ->status,
                 0);
}

Test(plugins, a_declared_convention_is_judged_as_such) {
    static const char *const DECLARED[][3] = {{"MISSES_FROM_INSIDE", "sphere,capsule", "inside-miss"},
                                              {"ZERO_FROM_INSIDE", "box,cylinder", "inside-zero"},
                                              {"CULLS", "triangle", "cull-back-faces"},
                                              {"IGNORES_T_MIN", "sphere", "no-tmin"}};
    for (size_t i = 0; i < COUNT_OF(DECLARED); i++) {
        const char *const *row = DECLARED[i];
        const outcome *run =
            shell("raygauge verify --rays 8000 " FLAWED " --cflags -DFLAW=%s --shape %s --conventions %s",
                  row[0], row[1], row[2]);
        cr_expect_eq(run->status, 0, "%s", run->out);
        // Declaring it excuses nothing else, and a kernel that does not keep to it fails.
        run = shell("raygauge verify --rays 2000 " FLAWED " --cflags -DFLAW=%s --shape %s --conventions %s",
                    i < 3 ? "NO_FLAW" : "BIAS_OF_40U", row[1], row[2]);
        cr_expect_eq(run->status, 1, "%s", row[2]);
    }
}

Test(plugins, a_file_that_is_no_kernel_is_an_error) {
    static const char *const BAD[][2] = {
        {"int unrelated;", "exports none of the functions"},
        {"static float raygauge_sphere_hti(void) { return 0; }", "exports none of the functions"},
        {"float raygauge_sphere_hit(double radius) { return radius; }", "cannot compile k.c"},
        {"this is not C", "k.c:1"},
        {"const char raygauge_conventions[] = \"inside-out\";", "unknown convention \"inside-out\""},
        {"#include <stdlib.h>\n__attribute__((constructor)) static void early(void) { abort(); }",
         "failed while being loaded"},
        {"#include <fenv.h>\n__attribute__((constructor)) static void early(void) { fesetround(FE_UPWARD); }",
         "floating-point mode"},
    };
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        put_file("k.c", BAD[i][0]);
        step("mkdir temporary");
        expect_in(expect_status(2, shell("TMPDIR=temporary raygauge verify --kernel k.c"))->err, BAD[i][1]);
        step("rmdir temporary");
    }
    expect_in(shell("echo junk >k.so; raygauge verify --kernel k.so")->err, "k.so: file too short");
    expect_in(shell("raygauge verify --kernel k.c --cflags '$(touch x)'; ls x")->err, "cannot compile");
    cr_expect_neq(shell("test -e x")->status, 0);
}

Test(plugins, a_kernel_that_misbehaves_harms_nothing_else) {
    static const char *const CASES[][2] = {{"CRASHES", "Segmentation fault"},
                                           {"EXITS", "ended the process with status 0"},
                                           {"CHANGES_ROUNDING", "changes the floating-point mode"},
                                           {"HANGS", "no answer in 3 s"},
                                           {"SCRIBBLES", "misses where"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const outcome *run = shell(
            "raygauge verify " FLAWED
            " --cflags -DFLAW=%s --shape sphere,box --family aimed --rays 20000 >log; status=$?; cat log;"
            "grep -q '^box  *20000 .*pass' log && grep -q '^    or  *[^,]*,[^,]*,[^,]*,0.999' log && exit $status; exit 9",
            CASES[i][0]);
        cr_expect_eq(run->status, 1, "%s", run->out);
        expect_in(run->out, CASES[i][1]);
        cr_expect_null(strstr(run->out, "goodbye"));
    }
}

Test(plugins, trace_and_bench_take_them_too) {
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-3,0,0,1,0,0\n");
    expect_in(shell("raygauge trace \"$SOURCE/examples/sphere.json\" rays.csv " FLAWED)->out,
              "hit,2,-1,0,0,1,0,1,\n");
    expect_in(shell("raygauge bench " FLAWED " --filter sphere/exact/aimed/.*/1024 --min-time 0.001")->out,
              "sphere/exact/aimed/flawed/batch/1024");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-3,0,0,1,0,0\n-3,0,0,0.9995,0,0\n");
    const outcome *run =
        shell("raygauge trace \"$SOURCE/examples/sphere.json\" rays.csv " FLAWED " --cflags -DFLAW=CRASHES");
    cr_expect_eq(run->status, 1);
    expect_in(run->err, "crashes (Segmentation fault) on the ray -0x1.8p+1,0x0p+0,0x0p+0,0x1.ffbe76p-1");
    run = shell(
        "raygauge bench " FLAWED
        " --cflags -DFLAW=CRASHES --filter '(sphere|box)/exact/aimed/flawed/single/65536' --min-time 0.001");
    cr_expect(run->status == 1 && strstr(run->out, "box/") && !strstr(run->out, "sphere/"), "%s%s", run->out,
              run->err);
}

Test(plugins, the_suggested_range_passes_when_pasted) {
    const outcome *run =
        shell("raygauge verify --rays 5000 " FLAWED
              " --cflags -DFLAW=FAR_LOST --shape sphere | grep '^  --shape' >range; cat range;"
              "raygauge verify --rays 5000 " FLAWED " --cflags -DFLAW=FAR_LOST $(cat range)");
    cr_expect_eq(run->status, 0);
    // It loses rays from 16 diameters on, and a few thousand rays cannot place that to within one step.
    cr_expect(strstr(run->out, "--sizes 1e-12:1e+12 --max-distance 10 --max-offset 100000") ||
                  strstr(run->out, "--sizes 1e-12:1e+12 --max-distance 20 --max-offset 100000"),
              "%s", run->out);
}

Test(plugins, the_search_climbs_to_a_fault_that_random_rays_miss) {
    cr_expect_eq(shell(VERIFY FLAWED " --cflags '-O2 -DFLAW=NEEDLE' --shape sphere")->status, 0);
    // The search goes by the clock, so a busy machine is given longer.
    const outcome *run =
        shell("for seconds in 1 4 16 64; do raygauge verify --rays 2048 " FLAWED
              " --cflags '-O2 -DFLAW=NEEDLE' --shape sphere --search $seconds >log || break; done;"
              "cat log; raygauge verify --rays 1 " FLAWED " --cflags '-O2 -DFLAW=NEEDLE' --shape sphere");
    cr_expect_eq(run->status, 1, "%s", run->out);
    expect_in(run->out, "saved  raygauge-corpus/sphere-off-surface-");
}

Test(plugins, walks_find_lost_particles) {
    const outcome *run = shell("raygauge verify --walk --family aimed --rays 20000");
    cr_expect_eq(run->status, 0, "%s", run->out);
    expect_in(run->out, ": 0 stuck, 0 not alternating, 0 ended inside");
    run = shell("raygauge verify --family aimed --rays 20000 --shape sphere " FLAWED
                " --cflags -DRESTARTS_AT_THE_HIT");
    cr_expect_eq(run->status, 1);
    expect_in(run->out, "gets stuck on a wall");
    expect_in(run->out, "enters or leaves twice in a row");
    // A chord that is shorter than an ulp of t has one t for both ends, and is taken as a touch.
    run = shell("raygauge verify --walk --family aimed --rays 20000 --shape box --kernel textbook");
    cr_expect_eq(run->status, 0, "%s", run->out);
}

Test(plugins, another_language_through_csv) {
    step("cp $SOURCE/examples/sphere.json .");
    step("raygauge rays sphere.json --family aimed,far,short,nonunit --rays 2000 >rays.csv");
    step("python3 $SOURCE/examples/sphere.py sphere.json <rays.csv >answers.csv");
    const outcome *run = step("raygauge verify sphere.json --input rays.csv --answers answers.csv");
    expect_in(run->out, "0 faults in 8000 rays");
}

// Each failure charged to a peer must fail in a program that links nothing but the peer and its adapter.
Test(plugins, every_peers_failures_stand_alone) {
    const outcome *run = step("$SOURCE/scripts/check-peers '%s' --rays 1024 --shape sphere", BUILD_FOLDER);
    expect_in(run->out, "distinct failures repeated");
}

Test(plugins, the_check_of_peers_fails_if_there_is_none) {
    step("mkdir -p bare/peers");
    expect_in(expect_status(1, shell("$SOURCE/scripts/check-peers bare"))->err, "no peer");
}
