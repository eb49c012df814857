// Meshes: their queries, the verdict on those, their files, and plug-ins for them.
#include "support.h"

#include "base/memory.h"
#include "suites/scenes/generated_meshes.h"

#include <stdlib.h>

static const rg_vec3 CUBE_VERTICES[] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                        {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};

// The top comes first. After the twelve come a repeat of the first and a triangle with no area.
static const uint32_t CUBE_CORNERS[] = {4, 5, 6, 4, 6, 7, 0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6,
                                        1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7, 5, 6, 4, 1, 1, 7};

static const char CUBE_OBJ[] =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n";

static rg_shape cube(size_t triangles) {
    rg_shape mesh = rg_make_mesh(&(rg_mesh_arrays){CUBE_VERTICES, 8, CUBE_CORNERS, triangles, nullptr}, 1);
    rg_find_inside(&mesh);
    return mesh;
}

static fault fault_of(rg_shape mesh, rg_ray ray, answer given) {
    return verdict_on((rules){0}, mesh, ray, given).fault;
}

Test(mesh, repeated_and_degenerate_faces_are_harmless) {
    rg_shape mesh = cube(14);
    rg_shape lid = cube(2);
    cr_expect(mesh.as.mesh->has_inside && !lid.as.mesh->has_inside && lid.as.mesh->open_edges == 4);
    rg_ray up = rg_make_ray(at(0.5, 0.25, 0), at(0, 0, 1));
    rg_hit hit = rg_first_hit(&mesh, &up);
    cr_expect(hit.t == 1 && !hit.entering && hit.normal.z == 1 && hit.primitive % 12 == 0);
    hit = rg_march(&mesh, &up, nullptr);
    cr_expect(fabsf(hit.t - 1) < 4e-4F && !hit.entering);
    cr_expect(rg_first_t(&lid, &up) == 1 && rg_march(&lid, &up, nullptr).status == RG_INVALID);
    rg_free_shape(&mesh);
    rg_free_shape(&lid);
}

Test(mesh, bad_arrays_are_refused) {
    const rg_vec3 bad[] = {{0, 0, 0}, {1, NAN, 0}, {0, 1, 0}};
    expect_in(rg_make_mesh(&(rg_mesh_arrays){CUBE_VERTICES, 6, CUBE_CORNERS, 1, nullptr}, 1).problem,
              "out of range");
    expect_in(rg_make_mesh(&(rg_mesh_arrays){bad, 3, (uint32_t[]){0, 1, 2}, 1, nullptr}, 1).problem, "NaN");
    expect_in(rg_make_mesh(&(rg_mesh_arrays){CUBE_VERTICES, 8, CUBE_CORNERS, 0, nullptr}, 1).problem,
              "from 1 to");
}

// From 5 above the top, L is a little over 5, and so epsilon a little over 80u.
Test(mesh_verdict, holds_a_hit_to_its_place_its_face_and_its_normal) {
    rg_shape mesh = cube(12);
    rg_ray down = rg_make_ray(at(0.5, 0.25, 6), at(0, 0, -1));
    cr_expect_eq(true_hit(test_oracle(), &mesh, &down).t, 5);
    cr_expect_eq(fault_of(mesh, down, hit_at(5 - 80 * U)), FAULT_NONE);
    cr_expect_eq(fault_of(mesh, down, hit_at(5 + 88 * U)), FAULT_OFF_SURFACE);
    cr_expect_eq(fault_of(mesh, down, hit_at(3)), FAULT_OFF_SURFACE);
    cr_expect_eq(fault_of(mesh, down, hit_at(7)), FAULT_SKIPPED);
    cr_expect_eq(fault_of(mesh, down, no_hit()), FAULT_MISSED);
    cr_expect_eq(fault_of(mesh, down, full_hit(5, at(0, 0, 1), false)), FAULT_ENTERING);
    cr_expect_eq(fault_of(mesh, down, full_hit(5, at(0.001, 0, sqrt(1 - 1e-6)), true)), FAULT_NORMAL);
    cr_expect_eq(fault_of(mesh, down, (answer){{RG_HIT, 5, .primitive = 1}, HAS_PRIMITIVE}), FAULT_PRIMITIVE);
    rg_free_shape(&mesh);
}

Test(mesh_verdict, a_shared_edge_or_vertex_may_not_be_missed_and_a_rim_may) {
    rg_shape mesh = cube(12);
    rg_shape lid = cube(2);
    rg_ray on_diagonal = rg_make_ray(at(0.5, 0.5, 6), at(0, 0, -1));
    rg_ray into_corner = rg_make_ray(at(3, 3, 3), at(-1, -1, -1));
    rg_ray over_edge = rg_make_ray(at(-1, 0, 3), at(1, 0, -1));
    cr_expect_eq(fault_of(lid, on_diagonal, no_hit()), FAULT_LEAK);
    cr_expect_eq(fault_of(mesh, into_corner, hit_at(4)), FAULT_LEAK);
    cr_expect_eq(fault_of(lid, into_corner, no_hit()), FAULT_NONE);
    cr_expect_eq(fault_of(mesh, over_edge, no_hit()), FAULT_NONE);
    // Along the plane of a side, and so through no face squarely, a ray may miss; a hair further in, it may
    // not.
    cr_expect_eq(fault_of(mesh, rg_make_ray(at(1, 0.25, 6), at(0, 0, -1)), no_hit()), FAULT_NONE);
    cr_expect_eq(fault_of(mesh, rg_make_ray(at(1 - 1e-4, 0.25, 6), at(0, 0, -1)), no_hit()), FAULT_MISSED);
    rg_free_shape(&mesh);
    rg_free_shape(&lid);
}

// A wall with a fold in it: the ray runs exactly along the flat step between two faces.
Test(mesh_verdict, a_fold_does_not_excuse_a_leak) {
    const rg_vec3 vertices[] = {{-1, -1, 0}, {-1, 1, 0}, {0, -1, 0}, {0, 1, 0},
                                {0, -1, 1},  {0, 1, 1},  {1, -1, 1}, {1, 1, 1}};
    const uint32_t corners[] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5, 5, 6, 7};
    rg_shape step = rg_make_mesh(&(rg_mesh_arrays){vertices, 8, corners, 6, nullptr}, 1);
    rg_ray ray = rg_make_ray(at(0, 0.25, 3), at(0, 0, -1));
    cr_expect_eq(fault_of(step, ray, no_hit()), FAULT_LEAK);
    cr_expect_eq(fault_of(step, ray, (answer){rg_first_hit(&step, &ray), HAS_RG_HIT}), FAULT_NONE);
    rg_free_shape(&step);
}

Test(mesh, every_family_passes_and_no_walk_is_lost) {
    verify_plan plan = quick_plan("builtin", 6144);
    plan.shapes = 1U << RG_MESH;
    plan.walks = true;
    bool passed = false;
    cell total = verify_total(&plan, &passed);
    cr_expect(passed && total.counts[FORMS_DIFFER] == 0 &&
              total.counts[FORCED_HITS] > total.counts[RAYS] / 2);
}

Test(mesh, marches_pass_far_from_the_worlds_origin_too) {
    verify_plan plan = quick_plan("builtin", 64);
    rg_shape mesh = make_mesh(SLIVERED_CUBE, 300, 2, (v3){2e4, -3e4, 1e4});
    plan.scene = &mesh;
    plan.config.query.method = METHOD_MARCH;
    bool passed = false;
    cr_expect(verify_total(&plan, &passed).counts[FORCED_HITS] > 300 && passed);
    rg_free_shape(&mesh);
}

Test(mesh, sizes_in_a_geometric_series_do_not_overflow_the_stack) {
    enum { COUNT = 20000 };
    rg_vec3(*vertices)[3] = zeroed(COUNT, sizeof *vertices);
    uint32_t *corners = zeroed(COUNT, 3 * sizeof *corners);
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        double size = pow(0.997, floor(i / 3.0));
        vertices[i / 3][i % 3] = at(size, i % 3 == 1 ? 2 * size : -size, i % 3 == 2 ? 2 * size : -size);
        corners[i] = i;
    }
    rg_shape mesh = rg_make_mesh(&(rg_mesh_arrays){*vertices, 3 * (size_t)COUNT, corners, COUNT, nullptr}, 2);
    rg_ray outward = rg_make_ray(at(0, 0, 0), at(1, 0, 0));
    rg_ray inward = rg_make_ray(at(2, 0, 0), at(-1, 0, 0));
    cr_expect(rg_first_hit(&mesh, &inward).primitive == 0 && rg_first_t(&mesh, &outward) < 1e-15F);
    rg_free_shape(&mesh);
    free(vertices);
    free(corners);
}

TestSuite(mesh_files, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(mesh_files, a_hit_names_its_polygon_however_the_file_is_saved) {
    put_file("cube.obj", CUBE_OBJ);
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n0.5,-0.25,3,0,0,-1\n-0.5,0.25,3,0,0,-1\n");
    step("sed 's/$/\\r/' cube.obj >CRLF.OBJ");
    put_edited("bom.obj", "cube.obj", "", "\xef\xbb\xbf");
    for (const char *const *name = (const char *[]){"cube.obj", "CRLF.OBJ", "bom.obj", nullptr}; *name;
         name++) {
        expect_in(step("raygauge trace %s rays.csv", *name)->out,
                  "\nhit,2,0,0,1,1,5,1,0,5,0.375,0.375\nhit,2,0,0,1,1,5,1,0,5,0.25,0.375\n");
    }
}

Test(mesh_files, a_concave_polygon_keeps_its_notch) {
    put_file("ell.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n1.25,1.25,1,0,0,-1\n0.5,1.75,1,0,0,-1\n");
    expect_in(shell("raygauge trace ell.obj rays.csv")->out,
              "miss,inf,0,0,0,0,0,0,0,,,\nhit,1,0,0,1,1,0,1,0");
    const outcome *run = shell("raygauge trace ell.obj rays.csv --method march");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "6 open edges");
}

Test(mesh_files, meshes_move_offset_and_take_part_in_compositions) {
#define MESH "{\"shape\": \"mesh\", \"file\": \"cube.obj\"}"
#define BALL "{\"shape\": \"sphere\", \"centre\": [1, 0.25, 1], \"radius\": 0.75}"
    static const char *const SCENES[][3] = {
        {"\"scale\", \"factor\": 2, \"part\": {\"shape\": \"reflect\", \"normal\": [1, 0, 0], \"part\": " MESH
         "}",
         "hit,3,0,0,1,1,5,1", "march"},
        {"\"offset\", \"by\": 0.5, \"part\": " MESH, "hit,3.49", "march"},
        {"\"difference\", \"parts\": [" MESH
         ", {\"shape\": \"box\", \"min\": [-0.5, -0.5, 0], \"max\": [0.5, 0.5, 1]}]",
         "hit,5,0,0,1,1,1,1", "march"},
        {"\"union\", \"parts\": [" BALL
         ", {\"shape\": \"rotate\", \"axis\": [0, 0, 1], \"degrees\": 30, \"part\": " MESH "}]",
         "hit,4,0,0,1,1,1,1", "march-plain"},
        {"\"union\", \"parts\": [" BALL
         ", {\"shape\": \"triangle\", \"a\": [-2, -2, 1.5], \"b\": [2, -2, 1.5], \"c\": [0, 2, 1.5]}]",
         "hit,3.5,0,0,1,1,1,1", "exact"},
    };
    cr_assert_eq(shell("mkdir in")->status, 0);
    put_file("in/cube.obj", CUBE_OBJ);
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-0.25,0.125,5,0,0,-1\n");
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        step("echo '{\"shape\": %s}' >in/s.json", SCENES[i][0]);
        expect_in(step("raygauge trace in/s.json rays.csv")->out, SCENES[i][1]);
        step("raygauge verify in/s.json --rays 200");
        step("raygauge verify in/s.json --rays 24 --method %s", SCENES[i][2]);
    }
}

Test(mesh_files, a_plugin_that_leaks_is_caught_and_its_failure_replays) {
    const char *verify =
        "raygauge verify --kernel $SOURCE/examples/mesh.c --family aimed,vertices,seams --rays 1000 --corpus saved";
    const outcome *run = shell("%s", verify);
    cr_expect_eq(run->status, 0, "%s%s", run->out, run->err);
    run = shell("%s --cflags '-O2 -DMARGIN=1e-6'", verify);
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "slip between triangles");
    expect_in(run->out, "per million");
    const char *saved = first_match("saved/mesh-leak-*.json");
    run = shell(
        "raygauge verify %s.json --input %s.csv --kernel $SOURCE/examples/mesh.c --cflags '-O2 -DMARGIN=1e-6'",
        saved, saved);
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "slip between triangles");
}
