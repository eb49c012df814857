// Kernels on an OpenCL device, and one kernel against another.
#include "base/memory.h"
#include "support.h"

#include <stdlib.h>

static void set_up(void) {
    enter_scratch_folder();
    ignore_leaks_in_commands();
}

TestSuite(device, .init = set_up, .fini = leave_scratch_folder);
TestSuite(against, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define SPHERE_HIT                                                                                           \
    "float raygauge_sphere_hit(const float c[3], float r, const float o[3], const float d[3], float t_min, float t_max)"

static const char TEXTBOOK[] = SPHERE_HIT
    " {\n"
    "    float x = o[0] - c[0], y = o[1] - c[1], z = o[2] - c[2];\n"
    "    float b = x * d[0] + y * d[1] + z * d[2], room = b * b - (x * x + y * y + z * z - r * r);\n"
    "    if (room < 0) return t_max;\n"
    "    float t = -b - sqrt(room) > t_min ? -b - sqrt(room) : -b + sqrt(room);\n"
    "    return t > t_min && t < t_max ? t : t_max;\n}\n";

// The hashes of the answers cover their steps too.
static void expect_the_hosts_bits(const char *options) {
    step("raygauge verify %s --kernel opencl --device portable --against builtin >device", options);
    expect_in(file_text("device"), "disagrees on 0 and is wrong on 0 of those\n");
    step("raygauge verify %s >host", options);
    expect_in(file_text("device"), step("grep ^answers host")->out);
}

Test(device, closed_forms_keep_the_bound_and_give_the_hosts_bits) {
#define LISTED(kind, name) "," #name
    char options[256];
    snprintf(options, sizeof options, "--rays 2000 --shape %s", &RG_SHAPES(LISTED)[1]);
    expect_the_hosts_bits(options);
}

Test(device, marches_give_the_hosts_bits) {
    expect_the_hosts_bits("--method march --rays 500");
    expect_the_hosts_bits("--method march-plain --shape sphere,torus --rays 500");
}

Test(device, tapes_give_the_hosts_bits) {
    static const char *const SCENES[] = {
        "csg --method march",     "csg --method march-plain --tolerance 1e-3",
        "drilled --method march", "balls --method march",
        "blend --method march",   "noisy --method march"};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        char options[128];
        snprintf(options, sizeof options, "example:%s --rays 32", SCENES[i]);
        expect_the_hosts_bits(options);
    }
}

Test(device, what_stays_on_the_host_is_refused) {
    const outcome *run = shell("raygauge verify example:csg --kernel opencl");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "it has --method march");
    put_file("tetra.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    put_file("s.json",
             "{\"shape\": \"offset\", \"by\": 1, \"part\": {\"shape\": \"mesh\", \"file\": \"tetra.obj\"}}");
    run = shell("raygauge verify s.json --kernel opencl --method march");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "meshes and value functions stay on the host");
}

Test(device, devices_are_listed_and_a_missing_one_is_explained) {
    expect_in(shell("raygauge devices")->out, "(in use)");
    const outcome *run = shell("raygauge verify --kernel opencl --device 99");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "no OpenCL device is \"99\"");
    for (const char *const *command = (const char *[]){"devices", "verify --kernel opencl",
                                                       "bench --kernel $SOURCE/examples/sphere.cl", nullptr};
         *command; command++) {
        run = shell("mkdir -p none; OCL_ICD_VENDORS=$PWD/none raygauge %s", *command);
        cr_expect_eq(run->status, 2);
        expect_in(run->err, "pocl-opencl-icd");
    }
}

Test(device, a_faulty_kernel_is_caught_and_its_reproducer_tells_it_from_a_right_one) {
    put_file("my.cl", TEXTBOOK);
    const outcome *run = shell("raygauge verify --kernel my.cl --rays 2000 --corpus saved");
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "radii");
    const char *saved = first_match("saved/*.json");
    expect_status(1, shell("raygauge verify %s.json --input %s.csv --kernel my.cl", saved, saved));
    step("raygauge verify %s.json --input %s.csv --kernel $SOURCE/examples/sphere.cl", saved, saved);
}

Test(device, the_users_options_and_headers_are_used) {
    put_file("it's.cl", "#include \"more.h\"\n// raygauge_box_hit is only mentioned.\n");
    put_file(
        "more.h",
        "#ifdef WANTED\n"
        "float raygauge_plane_full_hit(const float p[3], const float n[3], const float o[3], const float d[3], float t_min, float t_max, float normal[3], int *entering) {\n"
        "    float3 unit = normalize(vload3(0, n));\n"
        "    float rate = dot(vload3(0, d), unit), t = dot(vload3(0, p) - vload3(0, o), unit) / rate;\n"
        "    vstore3(WANTED * unit, 0, normal);\n    *entering = rate < 0;\n    return t > t_min && t < t_max ? t : t_max;\n}\n#endif\n");
    const char *verify = "raygauge verify --kernel \"it's.cl\" --family aimed --rays 1000";
    const outcome *run = shell("%s", verify);
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "none of the functions");
    run = shell("%s --cflags '-DWANTED=1 -cl-fast-relaxed-math'", verify);
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    expect_in(run->out, "\nplane ");
    run = shell("%s --cflags -DWANTED=-1", verify);
    cr_expect_eq(run->status, 1);
    expect_in(run->out, "normal");
}

Test(device, the_compilers_log_is_shown) {
    put_file("my.cl", "\n" SPHERE_HIT " { return oops; }\n");
    const outcome *run = shell("raygauge verify --kernel my.cl");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "my.cl:2:");
    expect_in(run->err, "oops");
    put_file("my.cl", "float raygauge_sphere_hit(float3 centre) { return 1; }\n");
    run = shell("raygauge verify --kernel my.cl");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "too many arguments");
}

Test(device, a_kernel_that_hangs_is_reported) {
    put_file("my.cl", SPHERE_HIT " { volatile float x = r; while (x > 0) {} return t_max; }\n");
    const outcome *run =
        shell("raygauge verify --kernel my.cl --device portable --family aimed --rays 1 --jobs 1");
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "no answer in 3 s");
}

// The rays' columns overlap, to spare the host's memory. On the device they take 1.1 GB.
Test(device, a_batch_larger_than_the_devices_memory_is_split) {
    enum { COUNT = 40000003 };
    setenv("POCL_MEMORY_LIMIT", "1", 1);
    setenv("RAYGAUGE_DEVICE", "portable", 1);
    expect_in(shell("raygauge devices")->out, "CPU, 1.0 GiB");
    float *numbers = zeroed(COUNT + 5, sizeof(float));
    for (size_t i = 0; i < COUNT + 5; i++) {
        numbers[i] = (float)(i * i % 1009) / 256 - 2;
    }
    rg_rays rays = {COUNT, numbers, numbers + 1, numbers + 2, numbers + 3, numbers + 4, numbers + 5};
    rg_shape ball = rg_make_sphere(at(0, 0, 0), 1);
    float *t[] = {zeroed(COUNT, sizeof(float)), zeroed(COUNT, sizeof(float))};
    rg_first_t_batch(&ball, &rays, t[0]);
    const subject *s = quick_plan("opencl", 1).config.query.subject;
    rg_march_options exactly = with_method(rg_default_march_options(), METHOD_EXACT);
    s->exact[RG_SPHERE].forms[BATCH_T](&(call){s, &ball, &exactly, .columns = rays, .out.t = t[1]});
    cr_expect(memcmp((void *)t[0], (void *)t[1], COUNT * sizeof(float)) == 0);
    free(numbers);
    free(t[0]);
    free(t[1]);
}

Test(device, bench_gives_the_devices_own_times) {
    const outcome *run = shell(
        "raygauge bench --kernel opencl --kernel $SOURCE/examples/sphere.cl --filter '^sphere/exact/aimed/(opencl|sphere)/batch/65536' --min-time 0.001 --json b.json");
    cr_assert_eq(run->status, 0, "%s", run->err);
    expect_in(run->out, "with transfers");
    json_t *document = json_load_file("b.json", 0, nullptr);
    cr_expect_eq(json_array_size(json_object_get(document, "benchmarks")), 6);
    size_t i = 0;
    json_t *row = nullptr;
    json_array_foreach(json_object_get(document, "benchmarks"), i, row) {
        double ns = number_member(row, "device_ns");
        cr_expect(ns > 0 && ns < number_member(row, "device_with_transfers_ns"));
        cr_expect_float_eq(number_member(row, "bandwidth_share") *
                               number_member(row, "device_bytes_per_second") * ns,
                           28e9, 1e6);
    }
    json_decref(document);
}

static double disputes_in(const char *path, dispute kind) {
    json_t *document = json_load_file(path, 0, nullptr);
    double count =
        number_member(json_object_get(json_array_get(json_object_get(document, "contests"), 0), "counts"),
                      DISPUTE_KEYS[kind]);
    json_decref(document);
    return count;
}

Test(against, disagreements_are_split_and_the_wrong_kernel_is_named_either_way_round) {
    const char *verify = "raygauge verify --shape sphere --family grazing,far --rays 5000";
    const outcome *run = shell("%s --against textbook --json a.json --junit a.xml --disputes a.csv", verify);
    cr_expect_eq(run->status, 1);
    expect_in(run->out, "textbook is wrong");
    expect_in(file_text("a.xml"), "failures=\"1\"");
    cr_expect_eq(shell("%s --kernel textbook --against builtin --json b.json", verify)->status, 1);
    double faults = strtod(shell("%s --kernel textbook | tail -1 | cut -d' ' -f2", verify)->out, nullptr);
    cr_expect(faults > 0 && disputes_in("a.json", RIVAL_WRONG) == faults &&
              disputes_in("b.json", FIRST_WRONG) == faults);
    double listed = 0;
    for (dispute kind = EXCUSED_VALUES; kind <= RIVAL_WRONG; kind++) {
        cr_expect_eq(disputes_in("a.json", kind) > 0, kind != FIRST_WRONG);
        listed += disputes_in("a.json", kind);
    }
    cr_expect_eq(strtod(shell("wc -l <a.csv")->out, nullptr), listed + 1);
    cr_expect_eq(listed + disputes_in("a.json", NO_DISPUTE), 10000);

    for (int i = 1; i <= 2; i++) {
        shell("%s --against textbook --shard %d/2 --json %d.json", verify, i, i);
    }
    expect_status(1, shell("raygauge merge 1.json 2.json --json m.json"));
    step("cmp m.json a.json");
    step("raygauge report a.json --out site");
    expect_in(step("cat site/*disputes-gap.dat")->out, "hit or miss differs");
}

Test(against, two_right_kernels_pass_on_the_shapes_and_rays_that_both_take) {
    const outcome *run = shell("raygauge verify --against $SOURCE/examples/sphere.c --rays 2000");
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    cr_expect(!strstr(run->out, "box") && !strstr(run->out, "nonunit"));
    cr_expect_eq(shell("raygauge verify --against $SOURCE/examples/sphere.c --shape box")->status, 2);
}

Test(against, a_rival_that_crashes_fails_the_run) {
    put_file("my.c", SPHERE_HIT " { __builtin_trap(); }\n");
    const outcome *run = shell("raygauge verify --against my.c --family aimed --rays 100");
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "The rival crashes");
}
