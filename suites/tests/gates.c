// Baselines, comparisons and histories fail a regression, and nothing else. No test here depends on a clock.
#include "base/memory.h"
#include "support.h"

TestSuite(gates, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define GIT "git -c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always "
#define COMPARE "raygauge compare --budget 0 --filter 'sphere/exact/aimed/.*/single/1024' "

// The sphere's radius is multiplied by factors from a header, a second source and a submodule. The attributes
// keep the header out of archives.
static void commit_project(void) {
    step("mkdir -p vendor outside project/include project/src");
    put_file("outside/outside.h", "#define OUTSIDE 1\n");
    put_file("vendor/vendor.h", "#define VENDOR 1\n");
    put_file("project/include/k.h", "#define HEADER 1\n");
    put_file("project/src/vec.c", "float factor(void) { return 1; }\n");
    put_file("project/.gitattributes", "include/k.h export-ignore\n");
    put_file("project/.gitignore", "k.so\n");
    put_edited(
        "k.c", EXAMPLE_SPHERE, "#include <math.h>",
        "#include <k.h>\n#include <math.h>\n#include <outside.h>\n#include <vendor.h>\nfloat factor(void);");
    put_edited("project/src/k.c", "k.c", "float middle = 0;",
               "float middle = 0; radius *= HEADER * VENDOR * OUTSIDE * factor();");
    expect_status(0, shell("cd vendor && git init -q && git add . && " GIT "commit -qm first"));
    expect_status(0, shell("cd project && git init -q && " GIT
                           "submodule add -q ../vendor third/party && git add . && " GIT "commit -qm first"));
}

Test(gates, the_base_is_built_wholly_from_its_commit) {
    commit_project();
    static const char *const CHANGES[] = {"true", "sed -i s/1/2/ include/k.h", "sed -i s/1/2/ src/vec.c",
                                          "sed -i s/1/2/ third/party/vendor.h"};
    static const char *const COMMANDS[] = {
        COMPARE "--git HEAD src/k.c --cflags '-Iinclude -Ithird/party -I../outside src/vec.c'",
        "cd src; " COMPARE
        "--git HEAD k.c --source vec.c --cflags '-I../include -I../third/party -I../../outside'",
        COMPARE
        "--git HEAD $PWD/src/k.c --source $PWD/src/vec.c --cflags \"-I$PWD/include \"'-I$PWD/third/party -I../outside'",
        COMPARE
        "--git HEAD k.so --build \"cc -shared -fPIC -I$SOURCE/kernels/include -I$PWD/include -Ithird/party -I../outside src/*.c -o k.so -lm\""};
    for (size_t change = 0; change < COUNT_OF(CHANGES); change++) {
        shell("cd project; git checkout -q --recurse-submodules -f HEAD; %s", CHANGES[change]);
        for (size_t i = 0; i < COUNT_OF(COMMANDS); i += SANITIZED ? 3 : 1) {
            const outcome *run = shell("cd project; %s", COMMANDS[i]);
            cr_expect_eq(run->status, change > 0, "%s; %s\n%s%s", CHANGES[change], COMMANDS[i], run->out,
                         run->err);
        }
    }
    cr_expect_str_eq(shell("cd project; git status --short")->out, " m third/party\n");
}

// The textbook's sphere, which has rounding faults from afar. OLD and NEW each spoil a few more rays.
static void put_imprecise_kernel(void) {
    put_file("k.c", "#include <math.h>\n#include <string.h>\n"
                    "float raygauge_sphere_hit(const float c[3], float r, RAYGAUGE_RAY) {\n"
                    "    float b = 0, square = 0;\n"
                    "    for (int i = 0; i < 3; i++) {\n"
                    "        b += (origin[i] - c[i]) * direction[i];\n"
                    "        square += (origin[i] - c[i]) * (origin[i] - c[i]);\n"
                    "    }\n"
                    "    float room = b * b - (square - r * r);\n"
                    "    if (room < 0) return t_max;\n"
                    "    float t = -b - sqrtf(room) > t_min ? -b - sqrtf(room) : -b + sqrtf(room);\n"
                    "    unsigned bits;\n"
                    "    memcpy(&bits, direction, 4);\n"
                    "    if (t > 100 * r && (OLD && bits % 8 == 1 || NEW && bits % 512 == 0)) t *= 2;\n"
                    "    return t > t_min && t < t_max ? t : t_max;\n}\n");
}

Test(gates, a_ray_that_becomes_grossly_wrong_fails_whatever_else_improves) {
    put_imprecise_kernel();
    const char *verify = "raygauge verify --kernel k.c --rays 8192 --family far,aimed";
    expect_status(0, shell("%s --cflags '-DOLD=1 -DNEW=0' --record old.json", verify));
    expect_status(0, shell("%s --cflags '-DOLD=0 -DNEW=0' --baseline old.json", verify));
    expect_in(expect_status(1, shell("%s --cflags '-DOLD=0 -DNEW=1' --baseline old.json", verify))->out,
              "now grossly wrong");
    for (int i = 1; i <= 2; i++) {
        shell("%s --cflags '-DOLD=0 -DNEW=1' --baseline old.json --shard %d/2 --json %d.json", verify, i, i);
    }
    expect_in(expect_status(1, shell("raygauge merge 1.json 2.json"))->out, "now grossly wrong");

    const char *compile = "cc -shared -fPIC -I$SOURCE/kernels/include -include raygauge/plugin.h k.c -lm";
    step("%s -DOLD=0 -DNEW=0 -o 00.so", compile);
    step("%s -DOLD=1 -DNEW=0 -o 10.so", compile);
    step("%s -DOLD=0 -DNEW=1 -o 01.so", compile);
    expect_status(0, shell(COMPARE "10.so 00.so"));
    expect_in(expect_status(1, shell(COMPARE "00.so 01.so"))->out, "now grossly wrong");
    expect_in(expect_status(1, shell(COMPARE "10.so 01.so"))->out, "now grossly wrong");
}

Test(gates, flags_that_only_reshuffle_rounding_faults_pass) {
    put_imprecise_kernel();
    static const char *const FLAGS[] = {"-O0", "-O2 -march=native -ffp-contract=fast",
                                        "-O2 -fassociative-math -fno-signed-zeros -fno-trapping-math"};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        shell(
            "cc -shared -fPIC -I\"$SOURCE\"/kernels/include -include raygauge/plugin.h -DOLD=0 -DNEW=0 %s k.c -o %zu.so -lm",
            FLAGS[i], i);
        expect_status(0, shell("raygauge verify --rays 4096 --kernel %zu.so --record %zu.json", i, i));
    }
    for (size_t base = 0; base < COUNT_OF(FLAGS); base++) {
        size_t head = (base + 1) % COUNT_OF(FLAGS);
        expect_status(0,
                      shell("raygauge verify --rays 4096 --kernel %zu.so --baseline %zu.json", head, base));
        expect_status(0, shell(COMPARE "%zu.so %zu.so", base, head));
    }
}

Test(gates, a_baseline_notices_what_has_gone) {
    const char *both =
        "--kernel \"$SOURCE\"/suites/tests/kernels/flawed_batch.c --source \"$SOURCE\"/examples/sphere.c";
    expect_status(0, shell("raygauge verify --rays 64 %s --record known.json", both));
    expect_status(0, shell("raygauge verify --rays 64 %s --baseline known.json --family aimed", both));
    expect_in(
        expect_status(
            2,
            shell("raygauge verify --rays 64 --kernel \"$SOURCE\"/examples/sphere.c --baseline known.json"))
            ->err,
        "raygauge_sphere_hit_batch, which has gone");
    expect_in(expect_status(
                  2, shell("raygauge verify --rays 64 %s --baseline known.json --conventions no-tmin", both))
                  ->err,
              "conventions");
    expect_status(0, shell("raygauge verify --rays 64 --kernel textbook --record all.json"));
    expect_status(0, shell("raygauge verify --rays 64 --kernel textbook --shape box --baseline all.json"));
    expect_in(expect_status(2, shell("raygauge verify --rays 64 %s --baseline all.json", both))->err,
              "which has gone");
}

static void put_timings(const char *path, const int doubtful[3]) {
    json_t *rows = json_array();
    for (int i = 0; i < 6; i++) {
        json_array_append_new(rows,
                              json_pack("{ss sf ss}", "name", i < 3 ? "steady" : "doubtful", "real_time",
                                        i < 3 ? 100 + 0.01 * i : doubtful[i - 3], "time_unit", "ns"));
    }
    json_t *document = json_pack("{s{} so}", "context", "benchmarks", rows);
    cr_assert(write_json(path, document, &(problem){""}));
    json_decref(document);
}

Test(gates, an_undecided_case_that_is_likely_slower_is_no_pass) {
    put_timings("base.json", (int[]){100, 103, 97});
    put_timings("slower.json", (int[]){200, 400, 210});
    put_timings("noisy.json", (int[]){80, 120, 105});
    expect_in(expect_status(2, shell("raygauge compare base.json slower.json"))->out, "NO VERDICT");
    expect_status(0, shell("raygauge compare base.json noisy.json"));
}

Test(gates, a_pass_under_other_settings_hides_no_failure_in_a_history) {
    put_imprecise_kernel();
    const char *verify = "RAYGAUGE_COMMIT=abc raygauge verify --rays 1000 --family far --kernel k.c";
    expect_status(1, shell("%s --cflags '-DOLD=0 -DNEW=0' --history by-range", verify));
    expect_status(0, shell("%s --cflags '-DOLD=0 -DNEW=0' --history by-range --max-distance 2", verify));
    shell(
        "cp \"$SOURCE\"/suites/tests/kernels/flawed.c \"$SOURCE\"/suites/tests/kernels/flaws.h .; mv flawed.c k.c");
    expect_status(1, shell("%s --shape sphere --cflags -DFLAW=FAR_LOST --history by-flags", verify));
    expect_status(0, shell("%s --shape sphere --history by-flags", verify));
    expect_in(shell("raygauge report by-range --out site; cat site/index.html")->out, "1 of 2 runs pass");
    expect_in(shell("raygauge report by-flags --out site; cat site/index.html")->out, "1 of 2 runs pass");
}

Test(gates, an_output_never_overwrites_an_input) {
    put_file("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put_file("scene.json", "{\"shape\": \"mesh\", \"file\": \"one.obj\"}");
    put_file("rays.csv", "0,0,1,0,0,-1\n");
    put_file("k.c", file_text(EXAMPLE_SPHERE));
    step("ln -s rays.csv link");
    step("raygauge verify --rays 64 --shape box --record known.json");
    step("raygauge verify --rays 64 --shape box --shard 1/1 --json shard.json");
    step("cksum * >.before");
    static const char *const COMMANDS[] = {"verify scene.json --json scene.json",
                                           "verify scene.json --junit one.obj",
                                           "verify scene.json --input rays.csv --json link",
                                           "verify scene.json --input - --json rays.csv <rays.csv",
                                           "verify --kernel k.c --record ./k.c",
                                           "verify --rays 64 --baseline known.json --json known.json",
                                           "verify --against k.c --disputes k.c",
                                           "verify --json new.json --record ./new.json",
                                           "merge shard.json --json shard.json",
                                           "compare known.json shard.json --json known.json",
                                           "bench scene.json --json scene.json",
                                           "render scene.json --out one.obj"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const outcome *run = expect_status(2, shell("raygauge %s", COMMANDS[i]));
        cr_expect(strstr(run->err, "overwritten") || strstr(run->err, "two outputs"), "%s: %s", COMMANDS[i],
                  run->err);
    }
    expect_status(0, shell("cksum * | cmp - .before"));
}
