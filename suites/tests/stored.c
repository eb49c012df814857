// What users stored with a released raygauge opens whole. The files in version-1/ were written by commit
// 1dc6053.
#include "support.h"

TestSuite(stored, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define OLD "\"$SOURCE\"/suites/tests/version-1"

Test(stored, shards_merge_into_the_run_that_they_were) {
    expect_status(1, shell("raygauge merge " OLD "/shard-*.json --json merged.json"));
    problem why;
    json_t *merged = read_json("merged.json", 0, nullptr, &why);
    json_t *whole = read_json(SOURCE_FOLDER "/suites/tests/version-1/verify.json", 0, nullptr, &why);
    cr_expect(json_array_size(json_object_get(whole, "failures")) == 3 &&
              json_equal(json_object_get(merged, "failures"), json_object_get(whole, "failures")));
    json_decref(merged);
    json_decref(whole);
}

Test(stored, a_run_against_a_rival_keeps_its_counts_and_examples) {
    const outcome *run = expect_status(1, shell("raygauge merge " OLD "/rival.json"));
    expect_in(run->out, "the rival disagrees on 165 and is wrong on 0 of those");
    expect_in(run->out, ": textbook is wrong\n  scene");
}

Test(stored, a_history_alone_is_reported) {
    cr_expect_str_empty(expect_status(0, shell("raygauge report " OLD "/history --out site"))->err);
    expect_in(file_text("site/summary.md"), "| textbook, exact | catalogue |");
    expect_in(file_text("site/shape-sphere.html"), "sphere/exact/aimed/textbook/single/1024");
}

Test(stored, a_baseline_still_gates) {
    const char *verify =
        "raygauge verify --rays 1024 --baseline " OLD "/baseline.json --shape sphere,triangle --kernel";
    const outcome *run = expect_status(0, shell("%s textbook", verify));
    expect_in(run->out, "PASS with 13 recorded exceptions: 998 faults in 21504 rays");
    expect_in(run->out, "is recorded again: intervals");
    expect_status(1,
                  shell("%s \"$SOURCE\"/suites/tests/kernels/flawed.c --cflags -DFLAW=BIAS_OF_40U", verify));
}

Test(stored, a_corpus_is_replayed) {
    const char *verify = "raygauge verify --family behind --rays 1 --shape sphere,mesh --corpus corpus";
    shell("cp -r " OLD "/corpus .");
    expect_in(shell("%s | grep -c '^  corpus'", verify)->out, "2");
    expect_in(shell("%s --kernel textbook --shape sphere | grep '^  corpus'",
                    "raygauge verify --family behind --rays 1 --corpus corpus")
                  ->out,
              " 3 ");
    expect_status(0, shell("%s", verify));
}

Test(stored, results_and_a_history_are_reported_and_compared) {
    const outcome *run = expect_status(0, shell("raygauge report " OLD " " OLD "/history --out site"));
    cr_expect_str_empty(run->err);
    expect_in(file_text("site/index.html"), "misses where the ray clearly hits");
    expect_in(file_text("site/shape-sphere.html"), "textbook");
    expect_in(file_text("site/shape-sphere.html"), "<h2>textbook against builtin</h2>");
    expect_in(file_text("site/studies.html"), "bulges by 0.017 degrees");
    expect_in(file_text("site/summary.md"), "### bench.json against bench.json");
    expect_status(0, shell("raygauge compare " OLD "/bench.json " OLD "/bench.json --budget 0"));
    expect_status(0, shell("raygauge compare " OLD
                           "/bench.json builtin --budget 0 --filter 'sphere/exact/aimed/.*/single/1024'"));
}
