// Result files that are read back, damaged, or from a build that knows more than this one.
#include "support.h"

#include "base/memory.h"

static void write_shards(void) {
    enter_scratch_folder();
    for (int shard = 1; shard <= 2; shard++) {
        expect_status(
            1,
            shell(
                "raygauge verify --kernel textbook --shape sphere --family far,scaled --rays 128 --shard %d/2 --json %d.json",
                shard, shard));
    }
}

TestSuite(result_files, .init = write_shards, .fini = leave_scratch_folder);

Test(result_files, what_is_read_is_written_again_unchanged) {
    const char *verify =
        "raygauge verify --kernel textbook --against builtin --shape triangle --family far,meshes --rays 512";
    expect_status(1, shell("%s --json whole.json", verify));
    expect_status(1, shell("%s --shard 1/1 --json only.json", verify));
    expect_status(1, shell("raygauge merge only.json --json merged.json"));
    expect_in(file_text("whole.json"), "\"faces\"");
    expect_status(0, shell("cmp whole.json merged.json"));
}

Test(result_files, a_report_shows_shapes_and_families_that_a_merge_refuses) {
    expect_status(
        0, shell("sed -i 's/\"sphere\"/\"blob\"/; s/\"far\"/\"remote\"/; s/\"scaled\"/\"grown\"/' 1.json"));
    expect_status(0, shell("raygauge report 1.json --out site"));
    expect_in(file_text("site/shape-blob.html"), "hits off the surface");
    expect_in(expect_status(2, shell("raygauge merge 1.json 2.json"))->err, "damaged");
}

Test(result_files, a_merge_compares_and_keeps_settings_that_it_does_not_know) {
    expect_status(0, shell("sed -i 's/\"walk\":/\"colour\": \"red\", &/' 1.json 2.json"));
    expect_status(1, shell("raygauge merge 1.json 2.json --json merged.json"));
    expect_in(file_text("merged.json"), "\"colour\": \"red\"");
    expect_status(0, shell("sed -i 's/\"red\"/\"blue\"/' 2.json"));
    expect_in(expect_status(2, shell("raygauge merge 1.json 2.json"))->err, "their \"colour\" differs");
}

Test(result_files, a_merge_names_the_key_that_is_missing) {
    static const char *const KEYS[] = {"run", "cells", "newly_gross", "worst", "ray", "status", "plainest"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        expect_status(0, shell("sed 's/\"%s\":/\"gone\":/' 1.json >damaged.json", KEYS[i]));
        char words[64];
        snprintf(words, sizeof words, "a \"%s\" is missing", KEYS[i]);
        expect_in(expect_status(2, shell("raygauge merge damaged.json 2.json"))->err, words);
    }
}

Test(result_files, a_shard_whose_cells_are_no_list_does_not_pass_for_empty) {
    expect_status(0, shell("sed -i 's/\"cells\":/\"cells\": null, \"gone\":/' 1.json 2.json"));
    expect_in(expect_status(2, shell("raygauge merge 1.json 2.json"))->err, "a \"cells\" is missing");
}
