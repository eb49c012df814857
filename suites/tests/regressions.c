// Comparisons and histories. Nothing here depends on how long anything takes.
#include "support.h"

#include "base/memory.h"
#include "perf/compare/intervals.h"
#include "reports/collection/trends.h"

#include <stdlib.h>

// Nearly normal, with a deviation of 1.
static double noise(rng *d) {
    v3 a = in_cube(d);
    v3 b = in_cube(d);
    return (a.x + a.y + a.z + b.x + b.y + b.z) / sqrt(2);
}

Test(intervals, miss_no_more_often_than_their_risk_even_with_outliers) {
    int misses[2] = {0};
    for (uint64_t trial = 0; trial < 2000; trial++) {
        rng d = make_rng(31, 0, trial);
        double numbers[24];
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            numbers[i] = 0.02 * noise(&d) * (i < 12 && one_in(&d, 10) ? 20 : 1);
        }
        interval found[] = {trimmed_interval(numbers, 12, 0.05),
                            difference_interval(numbers + 12, 5, numbers + 17, 7, 0.05)};
        for (int i = 0; i < 2; i++) {
            misses[i] += found[i].low > 0 || found[i].high < 0;
        }
    }
    cr_expect(misses[0] > 40 && misses[0] < 140 && misses[1] > 40 && misses[1] < 140, "%d, %d", misses[0],
              misses[1]);
}

Test(intervals, the_threshold_decides) {
    cr_expect_eq(verdict_for((interval){0.05, 0.031, 0.07}, 0.03, 0), SLOWER);
    cr_expect_eq(verdict_for((interval){0.05, 0.029, 0.07}, 0.03, 0), INCONCLUSIVE);
    cr_expect_eq(verdict_for((interval){0.02, 0.015, 0.025}, 0.03, 0), SAME);
    cr_expect_eq(verdict_for((interval){-0.5, -0.9, -0.04}, 0.03, 0), FASTER);
    cr_expect_eq(verdict_for((interval){NAN, NAN, NAN}, 0.03, 0), INCONCLUSIVE);
}

Test(trends, a_step_of_twice_the_noise_is_placed_and_a_flat_history_has_none) {
    enum { RUNS = 200, TRIALS = 400 };
    int placed = 0;
    size_t false_steps = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        rng d = make_rng(32, 0, trial);
        int at_run = 20 + one_of(&d, 160);
        reading readings[RUNS];
        series s = {.quantity = NANOSECONDS, .readings = readings, .count = RUNS};
        for (int i = 0; i < RUNS; i++) {
            readings[i].value = 10 * (1 + 0.05 * noise(&d)) * (one_in(&d, 100) ? 2 : 1);
        }
        find_steps(&s);
        false_steps += s.step_count;
        for (int i = at_run; i < RUNS; i++) {
            readings[i].value *= 1.1;
        }
        find_steps(&s);
        placed += s.step_count == 1 && abs((int)s.steps[0].at - at_run) <= 3;
    }
    cr_expect(false_steps == 0 && placed >= 0.9 * TRIALS, "%zu false, %d placed", false_steps, placed);
}

TestSuite(regressions, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// As another project's Google Benchmark would write it.
static void record(const char *path, int cores, double first_us, const char *second_name) {
    json_t *rows = json_array();
    for (int i = 0; i < 10; i++) {
        json_array_append_new(rows,
                              json_pack("{ss ss sf ss}", "name", i < 5 ? "BM_sort/8" : second_name,
                                        "run_type", "iteration", "real_time",
                                        (i < 5 ? first_us : 7) * (1 + 0.002 * (i % 5)), "time_unit", "us"));
    }
    json_t *document =
        json_pack("{s{si si} so}", "context", "num_cpus", cores, "mhz_per_cpu", 3000, "benchmarks", rows);
    problem why;
    cr_assert(write_json(path, document, &why));
    json_decref(document);
}

Test(regressions, recorded_files_get_each_verdict_and_its_status) {
    record("base.json", 8, 2, "BM_copy");
    record("slow.json", 8, 2.4, "BM_copy");
    record("other.json", 16, 2.4, "BM_copy");
    record("less.json", 8, 2, "BM_move");
    static const struct {
        const char *arguments, *words;
        int status;
    } RUNS[] = {{"base.json base.json", "0 faster, 2 same", 0},
                {"base.json slow.json --json c.json", "slower         1.200", 1},
                {"slow.json base.json", "1 faster", 0},
                {"base.json slow.json --threshold 25", "2 same", 0},
                {"base.json other.json", "2 not comparable", 2},
                {"base.json less.json", "MISSING", 2}};
    for (size_t i = 0; i < COUNT_OF(RUNS); i++) {
        const outcome *run = shell("raygauge compare %s", RUNS[i].arguments);
        cr_expect_eq(run->status, RUNS[i].status, "%s", RUNS[i].arguments);
        expect_in(run->out, RUNS[i].words);
    }
    expect_in(shell("raygauge report c.json --out site && cat site/summary.md")->out,
              "| BM&#95;sort/8 | slower | 1.200");
}

Test(regressions, a_kernel_that_got_wrong_since_a_commit_fails_and_the_tree_is_untouched) {
    const char *compare = "raygauge compare --git HEAD k.c --budget 0 --filter /aimed/.*/1024";
    put_file("k.c", file_text(EXAMPLE_SPHERE));
    step("git init -q");
    step("git add k.c");
    step("git -c user.name=t -c user.email=t@example.org commit -qm first");
    step("%s", compare);
    put_edited("k.c", "k.c", "sqrtf(room)", "sqrtf(room) * 1.001F");
    const outcome *run = shell("%s", compare);
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "NEW FAULTS");
    cr_expect_str_eq(shell("git status --short k.c; git worktree list | wc -l")->out, " M k.c\n1\n");
    cr_expect_eq(shell("raygauge compare --git nowhere k.c")->status, 2);
}

Test(regressions, live_sides_are_sampled_in_fresh_processes) {
    const outcome *run = shell(
        "raygauge compare textbook builtin --filter ^sphere/exact/aimed/.*/single/1024 --budget 20 --threshold 1000 --json - | grep -c '\"processes\": [1-9]'");
    expect_in(run->out, "1\n");
    expect_in(run->err, "answers changed");
}

Test(regressions, a_history_names_the_commit_of_a_step_and_survives_a_damaged_file) {
    const char *bench =
        "raygauge bench --kernel builtin --filter ^torus/march/aimed/.*/batch/1024 --min-time 0.001";
    for (int i = 1; i <= 4; i++) {
        step("RAYGAUGE_COMMIT='c%d<script>' %s --tolerance %s --history h", i, bench,
             i > 2 ? "1e-2" : "1e-4");
        step("raygauge verify --shape sphere --rays 64 --history h");
    }
    put_file("h/broken.json", "{\"bench\n");
    expect_in(step("raygauge report h --out site")->err, "h/broken.json:");
    expect_in(file_text("site/trends.html"), "commit c3&#60;script&#62;");
    expect_in(file_text("site/trends.html"), "sphere, builtin, exact");
    expect_in(file_text("site/index.html"), "1 of 1 runs pass");
}

Test(regressions, the_cmake_function_adds_a_test_that_can_fail) {
    put_file(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 4.4)\nproject(user C)\nenable_testing()\ninclude($ENV{SOURCE}/cmake/raygauge-test.cmake)\n"
        "raygauge_add_test(NAME right KERNEL $ENV{SOURCE}/examples/sphere.c OPTIONS --rays 500)\n"
        "raygauge_add_test(NAME wrong KERNEL $ENV{SOURCE}/examples/mesh.c CFLAGS -O2 -DMARGIN=1e-6 OPTIONS --rays 200 --family seams)\n");
    const outcome *run = shell("cmake -B b >log && ctest --test-dir b; ls b/right.xml");
    expect_in(run->out, "50% tests passed");
    expect_in(run->out, "wrong (Failed)");
    cr_expect_eq(run->status, 0);
}
