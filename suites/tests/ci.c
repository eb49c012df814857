// What a user's CI relies on: shards that merge, and baselines.
#include "base/memory.h"
#include "support.h"

TestSuite(ci, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define RUN "raygauge verify --kernel textbook --shape sphere,triangle,plane --rays 5000 "

Test(ci, merged_shards_are_the_whole_run) {
    const outcome *run = shell(
        RUN
        "--json whole.json --jobs 1 >log; for n in 2 5; do rm -f s*.json; for i in $(seq $n); do " RUN
        "--shard $i/$n --jobs $i --json s$i.json >log; done; raygauge merge $(ls -r s*.json) --json merged.json >log;"
        "test $? = 1 && cmp whole.json merged.json || exit 1; done; cat log");
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    expect_in(run->out, "lets rays slip between triangles");
}

Test(ci, shards_that_do_not_make_a_run_are_refused) {
    const char *verify = "raygauge verify --shape sphere --rays 3000";
    step("%s --shard 1/2 --json a.json", verify);
    step("%s --shard 0/2 --json b.json", verify);
    step("%s --json whole.json", verify);
    step("%s --shard 2/2 --seed 2 --json seed.json", verify);
    step("%s --shard 2/3 --json third.json", verify);
    step("sed 's/\"faults\"/\"flaws\"/' b.json >damaged.json");
    static const char *const BAD[][2] = {{"a.json", "shard 2/2 is missing"},
                                         {"a.json b.json a.json", "shard 1/2 is there twice"},
                                         {"a.json seed.json", "their \"seed\" differs"},
                                         {"a.json third.json", "their \"shard\" differs"},
                                         {"whole.json", "not the result of a run with --shard"},
                                         {"a.json damaged.json", "damaged.json: the file is damaged"}};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        const outcome *run = shell("raygauge merge %s", BAD[i][0]);
        cr_expect_eq(run->status, 2, "%s", BAD[i][0]);
        expect_in(run->err, BAD[i][1]);
    }
    cr_expect_eq(shell("raygauge merge b.json a.json")->status, 0);
}

// The kernel is off by a bias that the flags choose.
#define BIASED "raygauge verify --kernel biased.c --rays 3000 --family aimed,inside --cflags "

Test(ci, a_baseline_passes_until_the_kernel_gets_worse) {
    put_edited("biased.c", EXAMPLE_SPHERE, "sqrtf(room)", "sqrtf(room) * (1 + BIAS)");
    cr_expect_eq(shell(BIASED "-DBIAS=1e-5f")->status, 1);
    cr_assert_eq(shell(BIASED "-DBIAS=1e-5f --record today.json")->status, 0);
    const outcome *run = shell(BIASED "-DBIAS=1e-5f --baseline today.json --junit out.xml");
    cr_expect_eq(run->status, 0);
    expect_in(run->out, "PASS with 2 recorded exceptions");
    expect_in(file_text("out.xml"), "recorded exception");
    run = shell(BIASED "-DBIAS=1.1e-5f --baseline today.json");
    cr_expect_eq(run->status, 1);
    expect_in(run->out, "WORSE NOW");
    expect_in(shell(BIASED "-DBIAS=0 --baseline today.json")->out, "not needed in this run");
    expect_in(shell(BIASED "-DBIAS=0 --baseline today.json --seed 2")->err, "another setting of \"seed\"");
    run = shell("for i in 1 2; do " BIASED
                "-DBIAS=1e-5f --baseline today.json --shard $i/2 --json s$i.json >log; done;"
                "raygauge merge s1.json s2.json --json m.json && raygauge report m.json --out site");
    expect_in(run->out, "PASS with 2 recorded exceptions");
    expect_in(file_text("site/index.html"), "2 recorded exceptions");
}
