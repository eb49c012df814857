// The disc, through each command that takes it up from the table of shapes.
#include "support.h"

TestSuite(disc, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define DISC "{\"shape\": \"disc\", \"centre\": [0, 0, 0], \"normal\": [0, 0, 2], \"radius\": 1}"

Test(disc, it_is_hit_from_both_sides_and_only_within_its_rim) {
    rg_shape disc = rg_make_disc(at(0, 0, 0), at(0, 0, 2), 1);
    rg_ray down = rg_make_ray(at(0.5, 0.5, 3), at(0, 0, -1));
    rg_ray up = rg_make_ray(at(0.5, 0.5, -3), at(0, 0, 1));
    rg_ray beside = rg_make_ray(at(0.75, 0.75, 3), at(0, 0, -1));
    rg_hit front = rg_first_hit(&disc, &down);
    rg_hit back = rg_first_hit(&disc, &up);
    cr_expect(front.t == 3 && front.entering && front.normal.z == 1);
    cr_expect(back.t == 3 && !back.entering && back.normal.z == 1);
    cr_expect_eq(rg_any_hit(&disc, &beside), RG_MISS);
    cr_expect_eq(verdict_on((rules){}, disc, down, no_hit()).fault, FAULT_MISSED);
    cr_expect_eq(verdict_on((rules){}, disc, beside, hit_at(3)).fault, FAULT_FALSE_HIT);
    cr_expect_eq(verdict_on((rules){}, disc, up, full_hit(3, at(0, 0, -1), false)).fault, FAULT_NORMAL);
    cr_expect_eq(verdict_on((rules){}, disc, up, full_hit(3, at(0, 0, 1), true)).fault, FAULT_ENTERING);
}

Test(disc, the_commands_take_it_up) {
    put_file("disc.json", DISC);
    step("raygauge verify disc.json --rays 500");
    step("raygauge render disc.json --out disc.png");
    expect_in(step("raygauge bench --list --filter ^disc/")->out, "disc/exact/aimed/textbook/single");
    put_file("union.json", "{\"shape\": \"union\", \"parts\": [" DISC "]}");
    step("raygauge verify union.json --rays 500");
}
