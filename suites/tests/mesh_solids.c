// The solid of a mesh whose shells are repeated, wound any way, abut, overlap or lie in each other.
#include "box_meshes.h"

#include "base/memory.h"
#include "formats/mesh_file.h"

#ifdef RG_HAS_RASTER
#include <raygauge/raster.h>
#endif

#define CUBE {-1, -1, -1}, {1, 1, 1}
#define NEXT_CUBE {1, -1, -1}, {3, 1, 1}
#define CORE {-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}

enum { MOST_BOXES = 4, MIXED = 05132 };

// The walks are along x, from (-5, 0.1, 0.2).
typedef struct known_solid {
    const char *name;
    size_t count;
    mesh_box boxes[MOST_BOXES];
    const char *walk;
    const char *walk_as_part; // Where that differs.
} known_solid;

static const char ONE_CUBE[] = "in 4, out 6";
static const char ABUTTING[] = "in 4, out 6, in 6, out 8";
static const char JOINED[] = "in 4, out 8";
static const char HOLLOW[] = "in 4, out 4.5, in 5.5, out 6";

static const known_solid SOLIDS[] = {
    {"inward", 1, {{CUBE, ALL_TRIANGLES}}, ONE_CUBE},
    {"mixed", 1, {{CUBE, MIXED}}, ONE_CUBE},
    {"both sides", 2, {{CUBE}, {CUBE, ALL_TRIANGLES}}, ONE_CUBE},
    {"both sides, other diagonals", 2, {{CUBE}, {CUBE, ALL_TRIANGLES, ALL_FACES}}, ONE_CUBE},
    {"twice, other diagonals", 2, {{CUBE}, {CUBE, 0, ALL_FACES}}, ONE_CUBE},
    {"three times", 3, {{CUBE}, {CUBE, MIXED, 025}, {CUBE, ALL_TRIANGLES}}, ONE_CUBE},
    {"some faces twice", 2, {{CUBE}, {CUBE, MIXED, 005, 060}}, ONE_CUBE},
    {"hollow", 2, {{CUBE}, {CORE, ALL_TRIANGLES}}, HOLLOW},
    {"hollow, wound alike", 2, {{CORE}, {CUBE}}, HOLLOW},
    {"hollow, twice", 4, {{CUBE}, {CORE}, {CUBE, MIXED, ALL_FACES}, {CORE, 0, ALL_FACES}}, HOLLOW},
    {"island",
     3,
     {{CUBE}, {CORE}, {{-0.25, -0.25, -0.25}, {0.25, 0.25, 0.25}}},
     "in 4, out 4.5, in 4.75, out 5.25, in 5.5, out 6"},
    {"cavities that overlap",
     3,
     {{CUBE}, {CORE}, {{0, 0, 0}, {0.75, 0.75, 0.75}}},
     "in 4, out 4.5, in 5.75, out 6"},
    {"a rod into a cavity", 3, {{CUBE}, {CORE}, {{0, 0, 0}, {3, 0.25, 0.25}}}, "in 4, out 4.5, in 5, out 8"},
    {"abutting", 2, {{CUBE}, {NEXT_CUBE}}, ABUTTING, JOINED},
    {"abutting, other diagonal", 2, {{CUBE}, {NEXT_CUBE, 0, ALL_FACES}}, ABUTTING, JOINED},
    {"abutting, mixed", 2, {{CUBE, MIXED}, {NEXT_CUBE, ALL_TRIANGLES, ALL_FACES}}, ABUTTING, JOINED},
    {"one partition", 2, {{CUBE}, {NEXT_CUBE, .left_out = 1}}, ABUTTING, JOINED},
    {"abutting in part", 2, {{CUBE}, {{1, -0.5, 0}, {3, 2, 0.5}, MIXED}}, ABUTTING, JOINED},
    {"sharing an edge", 2, {{CUBE}, {{1, 1, -1}, {3, 3, 1}, ALL_TRIANGLES}}, ONE_CUBE},
    {"sharing a corner", 2, {{CUBE}, {{1, 1, 1}, {3, 3, 3}, ALL_TRIANGLES}}, ONE_CUBE},
    {"overlapping", 2, {{CUBE}, {{0, -0.5, -0.5}, {3, 2, 2}}}, JOINED},
    {"overlapping, one inward", 2, {{CUBE}, {{0, -1, -1}, {3, 1, 1}, ALL_TRIANGLES}}, JOINED},
    {"overlapping from one face", 2, {{CUBE}, {{-1, -1, -1}, {3, 1, 1}, MIXED}}, JOINED},
    {"overlapping, one twice", 3, {{CUBE}, {CUBE, 0, ALL_FACES}, {{0, -0.5, -0.5}, {3, 2, 2}}}, JOINED},
};

static rg_ray along_x(double from) {
    return rg_make_ray(at(from, 0.1, 0.2), at(1, 0, 0));
}

static rg_shape solid_named(const char *name) {
    const known_solid *s = SOLIDS;
    while (strcmp(s->name, name) != 0) {
        s++;
    }
    return mesh_of_boxes(s->boxes, s->count);
}

static rg_shape under(rg_node node, rg_shape part) {
    rg_node leaf = rg_leaf(part);
    node.parts = &leaf;
    node.part_count = 1;
    return rg_compose(&node);
}

Test(mesh_solid, each_true_crossing_is_reported_once) {
    for (const known_solid *s = SOLIDS; s < SOLIDS + COUNT_OF(SOLIDS); s++) {
        rg_shape mesh = mesh_of_boxes(s->boxes, s->count);
        rg_shape whole = beside_a_ball(mesh);
        cr_assert(mesh.as.mesh->has_inside, "%s", s->name);
        const char *got = walk_in_words(&mesh, along_x(-5));
        cr_expect_str_eq(got, s->walk, "%s: %s", s->name, got);
        got = walk_in_words(&whole, along_x(-5));
        cr_expect_str_eq(got, s->walk_as_part ? s->walk_as_part : s->walk, "%s as a part: %s", s->name, got);
        rg_free_shape(&whole);
        rg_free_shape(&mesh);
    }
}

static void expect_passes(verify_plan plan, rg_shape shape, const char *name) {
    plan.scene = &shape;
    plan.walks = true;
    cell total = verify_total(&plan, &(bool){false});
    cr_expect(total.counts[FAULTY] == 0 && total.counts[UNDECIDED] == 0 && total.counts[FORCED_HITS] > 0 &&
                  total.counts[FORMS_DIFFER] == 0,
              "%s", name);
}

// Turned, the faces that were in one plane are so only to within rounding.
Test(mesh_solid, the_oracle_agrees_alone_turned_marched_and_as_a_part) {
    verify_plan plan = quick_plan("builtin", 64);
    rules marched = {.marched = true, .march = rg_default_march_options()};
    for (const known_solid *s = SOLIDS; s < SOLIDS + COUNT_OF(SOLIDS); s++) {
        rg_shape mesh = mesh_of_boxes(s->boxes, s->count);
        rg_shape turned = under((rg_node){RG_ROTATE, .as.rotate = {{1, 2, 3}, 40}}, mesh);
        rg_shape whole = beside_a_ball(mesh);
        expect_passes(plan, mesh, s->name);
        expect_passes(plan, turned, s->name);
        rg_ray ray = along_x(-0.75);
        answer march = {rg_march(&turned, &ray, nullptr), HAS_RG_HIT};
        cr_expect_eq(verdict_on(marched, turned, ray, march).fault, FAULT_NONE, "%s", s->name);
        for (rg_hit hit = rg_first_hit(&whole, &ray); hit.status == RG_HIT;
             hit = rg_first_hit(&whole, &ray)) {
            cr_expect_eq(verdict_on((rules){0}, whole, ray, (answer){hit, HAS_RG_HIT}).fault, FAULT_NONE,
                         "%s", s->name);
            ray.tmin = hit.t;
        }
        rg_free_shape(&whole);
        rg_free_shape(&turned);
        rg_free_shape(&mesh);
    }
}

Test(mesh_solid, no_query_stops_at_a_buried_face) {
    rg_shape mesh = solid_named("overlapping");
    rg_ray ray = along_x(-0.5);
    cr_expect_str_eq(walk_in_words(&mesh, ray), "out 3.5");
    cr_expect_eq(rg_first_t(&mesh, &ray), 3.5F);
    cr_expect_float_eq(rg_march_t(&mesh, &ray, nullptr), 3.5, 1e-3);
    cr_expect_eq(true_hit(test_oracle(), &mesh, &ray).t, 3.5F);
    ray.tmax = 3;
    cr_expect_eq(rg_any_hit(&mesh, &ray), RG_MISS);
    rg_free_shape(&mesh);
}

Test(mesh_solid, an_offset_follows_only_the_surface) {
    static const char *const NAMES[] = {"abutting", "abutting, mixed", "abutting in part", "overlapping"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        rg_shape mesh = solid_named(NAMES[i]);
        rg_shape eroded = under((rg_node){RG_OFFSET, .as.offset = {-0.125F}}, mesh);
        cr_expect_float_eq(path_length(&eroded, along_x(-5)), 3.75, 2e-3, "%s", NAMES[i]);
        rg_ray ray = along_x(-0.5);
        answer given = {rg_march(&eroded, &ray, nullptr), HAS_RG_HIT};
        rules marched = {.marched = true, .march = rg_default_march_options()};
        cr_expect_eq(verdict_on(marched, eroded, ray, given).fault, FAULT_NONE, "%s", NAMES[i]);
        rg_free_shape(&eroded);
        rg_free_shape(&mesh);
    }
}

#ifdef RG_HAS_RASTER
Test(mesh_solid, the_raster_method_draws_the_solid) {
    static const char *const NAMES[] = {"inward", "both sides, other diagonals", "hollow, wound alike",
                                        "overlapping"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        rg_shape mesh = solid_named(NAMES[i]);
        // From outside, and from within the solid.
        for (int from = 0; from < 2; from++) {
            rg_ray ray = along_x(from ? -0.75 : -5);
            rg_hit wanted = rg_first_hit(&mesh, &ray);
            rg_hit got = {0};
            uint8_t entering = 0;
            rg_rays rays = {1, .dx = &ray.direction.x, &ray.direction.y, &ray.direction.z};
            rg_raster_rays(&mesh, ray.origin, &rays,
                           &(rg_hits){.t = &got.t, .nx = &got.normal.x, .entering = &entering});
            cr_expect(fabsf(got.t - wanted.t) < 1e-5F && got.normal.x == wanted.normal.x && entering == !from,
                      "%s", NAMES[i]);
        }
        rg_free_shape(&mesh);
    }
}
#endif

// Both of a flat box's faces, and no others.
static mesh_box two_sided_quad(double x, unsigned other_diagonal) {
    return (mesh_box){{x, -1, -1}, {x, 1, 1}, 0, other_diagonal, 074};
}

Test(mesh_solid, a_face_with_both_sides_given_is_a_sheet) {
    for (unsigned diagonal = 0; diagonal < 2; diagonal++) {
        mesh_box boxes[] = {two_sided_quad(-1, diagonal), {NEXT_CUBE}};
        rg_shape quad = mesh_of_boxes(boxes, 1);
        rg_shape turned = under((rg_node){RG_ROTATE, .as.rotate = {{1, 2, 3}, 40}}, quad);
        problem why = {""};
        cr_expect(!check_inside(&quad, &why) && !turned.as.mesh->has_inside);
        expect_in(why.text, "double back");
        rg_shape with_cube = mesh_of_boxes(boxes, 2);
        cr_expect_str_eq(walk_in_words(&with_cube, along_x(-5)), "in 4, out 4, in 6, out 8");
        rg_shape shapes[] = {beside_a_ball(quad), beside_a_ball(with_cube), with_cube, turned, quad};
        for (size_t i = 0; i < 2; i++) {
            rg_ray ray = along_x(-5);
            cr_expect_eq(rg_first_t(&shapes[i], &ray), 4);
            cr_expect_eq(true_hit(test_oracle(), &shapes[i], &ray).t, 4);
            cr_expect_eq(verdict_on((rules){0}, shapes[i], ray, hit_at(4)).fault, FAULT_NONE);
            cr_expect_neq(verdict_on((rules){0}, shapes[i], ray, i == 0 ? no_hit() : hit_at(6)).fault,
                          FAULT_NONE);
        }
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            rg_free_shape(&shapes[i]);
        }
    }
}

Test(mesh_solid, walls_thinner_than_an_ulp_of_t_are_entered_and_left) {
    const mesh_box boxes[] = {{CUBE, MIXED}, {{-0.99999, -0.5, -0.5}, {0.99999, 0.5, 0.5}}};
    rg_shape mesh = mesh_of_boxes(boxes, 2);
    rg_shape whole = beside_a_ball(mesh);
    static const char WALK[] = "in 2999, out 2999, in 3001, out 3001";
    cr_expect_str_eq(walk_in_words(&mesh, along_x(-3000)), WALK);
    cr_expect_str_eq(walk_in_words(&whole, along_x(-3000)), WALK);
    rg_free_shape(&whole);
    rg_free_shape(&mesh);
}

Test(mesh_solid, shells_may_nest_more_deeply_than_a_query_has_room_for) {
    enum { SHELLS = 150 };
    mesh_box boxes[SHELLS];
    for (int i = 1; i <= SHELLS; i++) {
        boxes[i - 1] = (mesh_box){{-i, -i, -i}, {i, i, i}, i % 3 ? 0 : ALL_TRIANGLES};
    }
    rg_shape mesh = mesh_of_boxes(boxes, SHELLS);
    rg_shape whole = beside_a_ball(mesh);
    cr_expect_float_eq(path_length(&mesh, along_x(-200)), SHELLS, 1e-2);
    cr_expect_float_eq(path_length(&whole, along_x(-200)), SHELLS, 1e-2);
    rg_free_shape(&whole);
    rg_free_shape(&mesh);
}

// The projective plane on six vertices.
Test(mesh_solid, a_one_sided_surface_is_refused_by_name) {
    const rg_vec3 vertices[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0.1F, 0}, {0, -1, 0.2F}, {0.3F, 0, -1}};
    const uint32_t corners[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 1,
                                1, 2, 4, 2, 3, 5, 3, 4, 1, 4, 5, 2, 5, 1, 3};
    rg_shape mesh = rg_make_mesh(&(rg_mesh_arrays){vertices, 6, corners, 10, nullptr}, 1);
    cr_assert(!rg_find_inside(&mesh));
    expect_in(mesh.as.mesh->why_no_inside, "one-sided");
    rg_free_shape(&mesh);
}

TestSuite(mesh_solid_files, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void save_solid(const char *name) {
    rg_shape mesh = solid_named(name);
    cr_assert(write_mesh("solid.ply", mesh.as.mesh, &(problem){""}));
    rg_free_shape(&mesh);
    put_file(
        "union.json",
        "{\"shape\": \"union\", \"parts\": [{\"shape\": \"mesh\", \"file\": \"solid.ply\"}, {\"shape\": \"sphere\", \"centre\": [50, 50, 50], \"radius\": 1}]}");
}

// Each is what parity gives in a composition, or the nearest triangle as it is wound.
Test(mesh_solid_files, wrong_answers_fail_and_the_oracles_pass) {
    static const struct {
        const char *solid, *scene;
        double from;
        const char *answer;
    } WRONG[] = {
        {"both sides, other diagonals", "union.json", -5, "inf,0,0,0,0"},
        {"both sides", "union.json", -5, "inf,0,0,0,0"},
        {"overlapping", "union.json", -0.5, "0.5,1,0,0,0"},
        {"inward", "solid.ply", -5, "4,1,0,0,0"},
        {"inward", "solid.ply", 0, "1,-1,0,0,1"},
        {"both sides", "solid.ply", -5, "4,1,0,0,0"},
        {"abutting", "solid.ply", -5, "4,1,0,0,0"},
        {"hollow, wound alike", "solid.ply", -0.75, "0.25,-1,0,0,1"},
        {"overlapping", "solid.ply", -0.5, "0.5,-1,0,0,1"},
        {"overlapping from one face", "solid.ply", 0, "1,1,0,0,0"},
        {"overlapping, one twice", "solid.ply", 0.5, "0.5,1,0,0,0"},
    };
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        save_solid(WRONG[i].solid);
        const outcome *run = shell(
            "printf 'ox,oy,oz,dx,dy,dz\\n%g,0.1,0.2,1,0,0\\n' >rays.csv; printf 't,nx,ny,nz,entering\\n%s\\n' >wrong.csv; raygauge trace %s rays.csv --kernel oracle >true.csv; for f in wrong true; do raygauge verify %s --input rays.csv --answers $f.csv >&2; echo $?; done",
            WRONG[i].from, WRONG[i].answer, WRONG[i].scene, WRONG[i].scene);
        cr_expect_str_eq(run->out, "1\n0\n", "%s: %s", WRONG[i].solid, run->err);
    }
}

Test(mesh_solid_files, answers_may_declare_that_they_go_by_winding) {
    save_solid("inward");
    put_file("rays.csv", "ox,oy,oz,dx,dy,dz\n-5,0.1,0.2,1,0,0\n");
    put_file("wound.csv", "t,nx,ny,nz,entering\n4,1,0,0,0\n");
    cr_expect_eq(
        shell("raygauge verify solid.ply --input rays.csv --answers wound.csv --conventions as-wound")
            ->status,
        0);
}

Test(mesh_solid_files, a_kernel_that_knows_only_winding_passes_its_walks) {
    static const char *const NAMES[] = {"mixed", "three times", "abutting in part", "overlapping"};
    const outcome *run = shell(
        "cc -O1 -shared -fPIC -I$SOURCE/kernels/include $SOURCE/suites/tests/kernels/right.c -lm -o right.so");
    cr_assert_eq(run->status, 0, "%s", run->err);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        save_solid(NAMES[i]);
        run = shell(
            "for k in right.so $SOURCE/examples/mesh.c; do raygauge verify solid.ply --kernel $k --walk --rays 320 --family aimed || exit; done");
        cr_expect_eq(run->status, 0, "%s: %s%s", NAMES[i], run->out, run->err);
    }
}

// This way of going on loses the exit of a ray that takes a short way through the cube.
Test(mesh_solid_files, a_walk_that_loses_a_crossing_fails) {
    put_file(
        "hasty.c",
        "#include <mesh.c>\nvoid raygauge_restart(float o[3], const float d[3], float t, float *t_min) { *t_min = t + 1; }\n");
    static const char *const NAMES[] = {"mixed", "both sides"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        save_solid(NAMES[i]);
        const outcome *run = shell(
            "raygauge verify solid.ply --kernel hasty.c --cflags -I$SOURCE/examples --rays 256 --family aimed");
        cr_expect_eq(run->status, 1, "%s", run->err);
        expect_in(run->out, "loses rays inside the solid");
    }
}

// The hits are even in number, so their count shows nothing.
Test(mesh_solid_files, a_walk_that_meets_each_face_twice_fails) {
    put_file(
        "twice.c",
        "#include <mesh.c>\nvoid raygauge_restart(float o[3], const float d[3], float t, float *t_min) { float before = nextafterf(t, 0); *t_min = *t_min == before ? t : before; }\n");
    save_solid("inward");
    const outcome *run = shell(
        "raygauge verify solid.ply --kernel twice.c --cflags -I$SOURCE/examples --rays 64 --family aimed");
    cr_expect_eq(run->status, 1, "%s", run->err);
    expect_in(run->out, "twice in a row");
}

// In at 4, out at 4, in at 6, out at 6: they alternate, and the cube is not between them.
static rg_hit doubling_next_hit(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous) {
    rg_ray onward = {ray->origin, ray->direction, previous->t, ray->tmax};
    rg_hit next = previous->entering ? *previous : rg_first_hit(shape, &onward);
    next.entering = !previous->entering;
    return next;
}

Test(mesh_solid, a_walk_that_alternates_in_the_wrong_places_fails) {
    rg_shape mesh = solid_named("mixed");
    verify_plan plan = quick_plan("builtin", 64);
    subject doubling = *plan.config.query.subject;
    doubling.next_hit = doubling_next_hit;
    plan.config.query.subject = &doubling;
    plan.scene = &mesh;
    plan.walks = true;
    cr_expect_gt(verify_total(&plan, &(bool){false}).faults[FAULT_ENTERING], 32);
    rg_free_shape(&mesh);
}
