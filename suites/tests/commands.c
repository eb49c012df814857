// The commands, as a user runs them.
#include "base/memory.h"
#include "support.h"

TestSuite(commands, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(commands, bad_usage_names_the_cause_and_exits_2) {
    static const char *const BAD[][2] = {
        {"frobnicate", "unknown command \"frobnicate\""},
        {"verify --fast", "verify has no option --fast"},
        {"verify --rays", "--rays needs a value"},
        {"verify --rays 0", "--rays 0: expected a whole number"},
        {"verify --shape cube", "unknown shape \"cube\""},
        {"verify --shape sphere --family edges", "the shape has no edges"},
        {"verify --shape triangle --method march", "no march method for the shape triangle"},
        {"verify --kernel nobody", "unknown kernel \"nobody\""},
        {"verify absent.json", "absent.json: No such file"},
        {"verify --json no/folder/v.json", "cannot write no/folder/v.json"},
        {"verify --shape sphere --rays 10 --json /dev/full", "cannot write /dev/full"},
        {"trace one.json", "too few arguments"},
        {"bench --filter nothing", "no case matches"},
        {"bench --filter '('", "--filter ("},
        {"report . --out site", "found no results"},
    };
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        const outcome *run = shell("raygauge %s", BAD[i][0]);
        cr_expect_eq(run->status, 2, "%s", BAD[i][0]);
        expect_in(run->err, BAD[i][1]);
    }
}

Test(commands, each_has_help) {
    const outcome *run =
        shell("for c in verify trace rays bench report; do raygauge $c --help || exit; done");
    cr_expect_eq(run->status, 0);
    expect_in(run->out, "Usage: raygauge report");
    expect_in(run->out, "--max-steps=N");
}

Test(commands, a_failure_prints_a_ray_that_fails_again) {
    const outcome *run = shell(
        "raygauge verify --kernel textbook --shape sphere --rays 2000 --junit out.xml --json out.json >log");
    cr_assert_eq(run->status, 1);
    expect_in(file_text("out.xml"), "<failure message=");
    expect_in(file_text("out.json"), "\"format_version\": 2");
    step("sed -n 's/^  scene *//p' log | head -1 >s.json");
    step("sed -n 's/^  ray *//p' log | head -1 >r.csv");
    expect_in(file_text("r.csv"), "0x1");
    expect_in(step("raygauge verify s.json --input r.csv")->out, "PASS: 0 faults in 1 rays");
    run = expect_status(1, shell("raygauge verify s.json --input r.csv --kernel textbook"));
    expect_in(run->out, "FAIL: 1 faults in 1 rays");
}

Test(commands, a_unit_kernel_is_given_unit_directions) {
    put_file("ball.json", "{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 1}");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-3,0,0,4,0,0\n-3,0,0,0,0,0\n");
    expect_in(shell("raygauge trace ball.json rays.csv --kernel textbook")->out,
              "hit,0.5,,,,,0,1,\ninvalid,nan");
}

Test(commands, bench_names_its_cases_and_counts_rays) {
    const outcome *run = shell(
        "raygauge bench --filter '^torus/march-plain/aimed/.*/1024$' --min-time 0.001 --repetitions 2 --json b.json");
    cr_assert_eq(run->status, 0, "%s", run->err);
    problem why;
    json_t *document = read_json("b.json", 0, nullptr, &why);
    json_t *rows = json_object_get(document, "benchmarks");
    cr_assert_eq(json_array_size(rows), 6);
    json_t *last = json_array_get(rows, 5);
    cr_expect_str_eq(text_member(last, "name"), "torus/march-plain/aimed/textbook/single/1024");
    cr_expect(fabs(number_member(last, "items_per_second") * number_member(last, "real_time") / 1024e9 - 1) <
              1e-6);
    cr_expect(number_member(last, "steps") > 3);
    json_decref(document);
}

Test(commands, the_report_has_every_plot_and_keeps_names_as_text) {
    put_file("<b>`touch x`'\".json", "{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 1}");
    step("mkdir r");
    step("raygauge verify --shape sphere --rays 1000 --json r/v.json");
    step("raygauge bench \\<b*.json --filter '%s' --min-time 0.001 --json r/b.json",
         "/aimed/builtin/batch/1024|gap-1e-0[12]/builtin/batch");
    step("raygauge report r --out site");
    step("test ! -e site/x");
    cr_expect_str_empty(shell("grep -L '</svg>' site/*.svg")->out);
    const outcome *run = step("ls site");
    static const char *const PLOTS[] = {"error-gap.svg", "error-distance.svg", "time-shape.svg",
                                        "steps-gap.svg", "time-gap.svg"};
    for (size_t i = 0; i < COUNT_OF(PLOTS); i++) {
        expect_in(run->out, PLOTS[i]);
    }
    cr_expect_null(strstr(shell("cat site/*.html")->out, "<b>`"));
    expect_in(shell("cat site/*steps-gap.svg")->out, "law of the plain march");
    expect_in(shell("cat site/*time-shape.svg")->out, "&lt;b>`touch x`");
}

Test(commands, a_report_that_fails_leaves_no_page) {
    step("raygauge verify --shape sphere --rays 100 --json v.json");
    const outcome *run = shell("PATH=/none '%s/raygauge' report v.json --out site", BUILD_FOLDER);
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "cannot run gnuplot");
    cr_expect_neq(shell("ls site/index.html*")->status, 0);
    put_file("v.json", "{\"format\": \"raygauge-verify\", \"format_version\": 99}");
    expect_in(shell("raygauge report v.json --out site")->err, "newer raygauge");
}

// Every command in the manual's shell blocks, except those that build and test.
Test(commands, the_manual_works_as_written) {
    ignore_leaks_in_commands();
    step("ln -s $SOURCE/examples .");
    step("sed -n '/^```sh/,/^```$/p' $SOURCE/README.md $SOURCE/docs/*.md >blocks");
    step("grep -v -e '^```' -e ^scripts/ blocks >commands");
    put_file("shorten.sed", "s,^build/,,\n"
                            "/--input/!s/raygauge verify /&--rays 1000 /\n"
                            "s/raygauge bench /&--min-time 0.001 --repetitions 1 /\n"
                            "s/raygauge compare /&--threshold 1000 /\n");
    step("sed -f shorten.sed commands >manual.sh");
    cr_expect(strtol(step("wc -l <manual.sh")->out, nullptr, 10) >= 15);
    step("sh -ex manual.sh >log");
}
