// Scenes, rays and answers as people save them, through the command.
#include "base/memory.h"
#include "formats/decimal.h"
#include "support.h"

static void set_up(void) {
    enter_scratch_folder();
    put_file("ball.json", "{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"radius\": 1}");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-3.5,0,0,1,0,0\n0,0,5,0,0,1\n");
}

TestSuite(files, .init = set_up, .fini = leave_scratch_folder);

static const char ANSWERS[] =
    "status,t,nx,ny,nz,entering,primitive,exact,steps\nhit,2.5,-1,0,0,1,0,1,0\nmiss,inf,0,0,0,0,0,0,0\n";

Test(files, every_way_of_saving_rays_gives_the_same_answers) {
    static const char *const SAVED[] = {
        "ox,oy,oz,dx,dy,dz\n-0x1.cp1,0,0,1,0,0\n0,0,5,0,0,1",
        "\xEF\xBB\xBFOX, OY, OZ, DX, DY, DZ\r\n-3.5, 0, 0, 1, 0, 0\r\n\r\n,,,,,\r\n0, 0, 5, 0, 0, 1\r\n",
        "Rays for the ball;;;;;\n\nox;oy;oz;dx;dy;dz\n-3,5;0;0;1;0;0\n0;0;5;0;0;1\n",
        "\tdz\tdy\tdx\toz\toy\tox\ttmax\n\t0\t0\t1\t0\t0\t-3.5\t\n\t1\t0\t0\t5\t0\t0\tinf\n",
        "# ox oy oz dx dy dz\n-3.5e0   0 0 1 0 0\n# a comment\n 0 0 5 0 0 1\n",
        "-3.5 0 0 1 0 0\n0 0 5 0 0 1\n",
        "note,ox,oy,oz,dx,dy,dz\r\"a, \"\"b\"\"\rc\",\"-3.5\",0,0,1,0,0\r,0,0,5,0,0,1\r",
    };
    for (size_t i = 0; i < COUNT_OF(SAVED); i++) {
        put_file("saved.csv", SAVED[i]);
        const outcome *run = shell("raygauge trace ball.json saved.csv");
        cr_expect_str_eq(run->out, ANSWERS, "file %zu: %s%s", i, run->out, run->err);
    }
    cr_expect_str_eq(shell("raygauge trace ball.json - --kernel oracle < rays.csv")->out, ANSWERS);
}

typedef struct refusal {
    const char *text, *message;
} refusal;

static void expect_refusals(const refusal *cases, size_t count, const char *command) {
    for (size_t i = 0; i < count; i++) {
        put_file("bad", cases[i].text);
        const outcome *run = shell("%s", command);
        cr_expect_eq(run->status, 2, "%s", cases[i].text);
        expect_in(run->err, cases[i].message);
    }
}

Test(files, bad_rays_name_the_line_and_the_cause) {
    static const refusal BAD[] = {
        {"", "bad:1: found no header"},
        {"ox,oy,oz,dx,dy\n1,2,3,4,5\n", "bad:1: the header has no column \"dz\""},
        {"ox,oy,oz,dx,dy,dz,OX\n", "bad:1: the column \"ox\" is there twice"},
        {"u,v,w,x,y,z\n1,2,3,4,5,6\n", "bad:1: found no header"},
        {"1,2,x,4,5,6\n1,2,3,4,5,6\n", "bad:1: found no header"},
        {"ox,oy,oz,dx,dy,dz\n1,2,3,4,5,6\n1,2,three,4,5,6\n",
         "bad:3: oz: \"three\" is not a binary32 number"},
        {"ox,oy,oz,dx,dy,dz\n1,2,3,4,5\n", "bad:2: dz has no value"},
        {"ox,oy,oz,dx,dy,dz\n1,5,2,3,4,5,6\n", "bad:2: the row has 7 cells, not 6"},
        {"ox,oy,oz,dx,dy,dz\n1e99,2,3,4,5,6\n", "bad:2: ox: \"1e99\""},
        {"ox,oy,oz,dx,dy,dz\n\"1,2,3,4,5,6\n", "bad:2: a quotation mark is never closed"},
    };
    expect_refusals(BAD, COUNT_OF(BAD), "raygauge trace ball.json bad");
}

Test(files, bad_scenes_name_the_line_and_the_cause) {
    static const refusal BAD[] = {
        {"{\"shape\": \"sphere\",\n\"centre\": [0, 0, 0]\n\"radius\": 1}", "bad:3:8: not valid JSON"},
        {"{\"shape\": \"sphere\",\n\"centre\": [0, 0, 0],\n\"radius\": -1}",
         "bad:3: sphere: the radius must be positive"},
        {"{\"shape\": \"sphere\",\n\"centre\": [0, 0],\n\"radius\": 1}",
         "bad:2: \"centre\" must be an array of 3 numbers"},
        {"{\"shape\": \"sphere\",\n\"centre\": [0, 0, 0],\n\"raduis\": 1}", "bad:3: unknown key \"raduis\""},
        {"{\"shape\": \"sphere\", \"centre\": [0, 0, 0]}", "bad:1: \"radius\" is missing"},
        {"{\"shape\": \"sphere\", \"centre\": [0, 0, 0], \"center\": [1, 0, 0], \"radius\": 1}",
         "given twice"},
        {"{\"shape\": \"blob\"}", "bad:1: unknown shape \"blob\""},
        {"[1]", "bad:1: a scene is one JSON object"},
    };
    expect_refusals(BAD, COUNT_OF(BAD), "raygauge trace bad rays.csv");
}

Test(files, a_scene_may_use_any_letter_case_and_either_spelling) {
    put_file("typed.json",
             "\xEF\xBB\xBF{\"Shape\": \"Sphere\",\r\n \"Center\": [0, 0, 0], \"RADIUS\": 1.0}\r\n");
    cr_expect_str_eq(shell("raygauge trace typed.json rays.csv")->out, ANSWERS);
}

Test(files, bad_answers_are_never_a_pass) {
    static const refusal BAD[] = {
        {"t\n2.5\n", "bad has fewer answers"},
        {"t\n2.5\ninf\n1\n", "bad has more answers"},
        {"status,t\nhit,2.5\nmaybe,1\n", "bad:3: status: \"maybe\""},
        {"t,nx,ny\n2.5,-1,0\ninf,0,0\n", "bad:2: nz has no value"},
        {"t,entering\n2.5,2\ninf,0\n", "bad:2: entering: \"2\" is not 0 or 1"},
    };
    expect_refusals(BAD, COUNT_OF(BAD), "raygauge verify ball.json --input rays.csv --answers bad");
    expect_refusals(&(refusal){"ox,oy,oz,dx,dy,dz\n", "no rays"}, 1, "raygauge verify ball.json --input bad");
}

Test(files, answers_need_only_t) {
    put_file("right.csv", "t\n2.5\ninf\n");
    put_file("wrong.csv", "t\n2.5001\ninf\n");
    cr_expect_eq(shell("raygauge verify ball.json --input rays.csv --answers right.csv")->status, 0);
    cr_expect_eq(shell("raygauge verify ball.json --input rays.csv --answers wrong.csv")->status, 1);
}

Test(files, rays_and_answers_read_back_to_the_same_bits) {
    step("raygauge rays ball.json --family parallel,short --rays 1500 >a.csv");
    step("raygauge rays ball.json --family parallel,short --rays 1500 --hex >b.csv");
    step("raygauge trace ball.json a.csv >a.out");
    step("raygauge trace ball.json b.csv >b.out");
    step("cmp a.out b.out");
    const outcome *run = step("raygauge verify ball.json --input a.csv --answers a.out");
    expect_in(run->out, "0 faults in 3000 rays");
}

// Every 40,009th bit pattern, and the ties between neighbours, as several programs print them.
Test(decimals, are_written_as_printf_does_and_read_as_strtof_does) {
    size_t quick = 0;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 40009) {
        float x = 0;
        memcpy(&x, &(uint32_t){(uint32_t)bits}, sizeof x);
        char ours[MOST_DECIMAL_BYTES];
        char text[64];
        *write_decimal(ours, x) = '\0';
        snprintf(text, sizeof text, "%.9g", x);
        bool same = strcmp(ours, text) == 0;
        double tie = ((double)x + nextafterf(x, 0)) / 2;
        for (int way = 0; way < 6; way++) {
            snprintf(text, sizeof text, way < 3 ? "%.*g" : "%.*e", 8 + 5 * (way % 3), way % 2 ? tie : x);
            float read = 0;
            if (read_plain_decimal(text, &read)) {
                quick++;
                same &= same_bits(read, strtof(text, nullptr));
            }
        }
        if (!same) {
            cr_assert_fail("%a", x);
        }
    }
    cr_expect(quick > 100000);
    for (const char *const *text =
             (const char *[]){"", "-", ".", "1e", "1e+", "1e+001", "1.5x", "0x10", "1..2", nullptr};
         *text; text++) {
        cr_expect_not(read_plain_decimal(*text, &(float){0}), "%s", *text);
    }
}
