// Scenes on which a composition is easily wrong: flush cuts, thin walls, and rays that start near a marched
// part.
#include "box_meshes.h"

#include "base/memory.h"

TestSuite(composed, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define BOX(half)                                                                                            \
    "{'shape': 'box', 'min': [-" #half ", -" #half ", -" #half "], 'max': [" #half ", " #half ", " #half "]}"
#define BALL(x, radius) "{'shape': 'sphere', 'centre': [" #x ", 0, 0], 'radius': " #radius "}"
#define MESH "{'shape': 'mesh', 'file': 'cube.obj'}"
#define DRILL "{'shape': 'cylinder', 'a': [0, 0, -1], 'b': [0, 0, 1], 'radius': 0.5}"
#define FLOOR "{'shape': 'plane', 'point': [0, 0, 0], 'normal': [0, 0, 1]}"
#define LESS(a, b) "{'shape': 'difference', 'parts': [" a ", " b "]}"
#define BOTH(a, b) "{'shape': 'union', 'parts': [" a ", " b "]}"
#define BLEND(a, b) "{'shape': 'smooth_union', 'radius': 0.01, 'parts': [" a ", " b "]}"
#define MOVED(x, z, part) "{'shape': 'translate', 'by': [" #x ", 0, " #z "], 'part': " part "}"
#define TURNED(degrees, part)                                                                                \
    "{'shape': 'rotate', 'axis': [0, 0, 1], 'degrees': " #degrees ", 'part': " part "}"
#define TILTED(part) "{'shape': 'rotate', 'axis': [1, 2, 3], 'degrees': 20, 'part': " part "}"
#define TRIPLED(part) "{'shape': 'scale', 'factor': 3, 'part': " part "}"

// Two cavities in a block, with a wall between them that is thinner than the rounding of their coordinates.
#define CAVITIES(part)                                                                                       \
    LESS(BOX(20000), MOVED(0, 10000, BOTH(MOVED(0, 1.0001, part), MOVED(0, -1.0001, part))))
#define HOLLOW(part) MOVED(0, 10000, LESS(part, BOX(0.9999)))
#define WIDENED(part) "{'shape': 'scale', 'factor': [3, 1, 1], 'part': " part "}"

// Its rays go down the z axis.
typedef struct composed_case {
    const char *scene;
    double x, y, z;
    double right_t, wrong_t;
} composed_case;

static const composed_case CASES[] = {
    {LESS("{'shape': 'rounded_box', 'min': [-1, -1, -1], 'max': [1, 1, 1], 'radius': 0.1}", DRILL), 0.1, 0.2,
     9, INFINITY, 7.9998},
    {LESS(BLEND(BOX(1), BALL(9, 1)), DRILL), 0.1, 0.2, 9, INFINITY, 7.9999},
    {LESS("{'shape': 'elongate', 'by': [0.5, 0.5, 0.5], 'part': " BALL(0, 0.5) "}", DRILL), 0.1, 0.2, 9,
     INFINITY, 8},
    {MOVED(0, 0.1, LESS(MESH, DRILL)), 0.1, 0.2, 9, INFINITY, 7.9},
    {TRIPLED(LESS(MESH, BOX(1))), 0.1, 0.2, 9, INFINITY, 6},
    {TILTED(LESS(MESH, BOX(1))), 0, 0, 9, INFINITY, 7.97798},
    {MOVED(0, 0.1, LESS(BOX(1), TURNED(17, DRILL))), 0.1, 0.2, 9, INFINITY, 7.9},
    {BOTH(MOVED(1, 0, BOX(1)), MOVED(-1, 0, BOX(1))), 0, 0.2, 9, 8, INFINITY},
    {LESS(BOX(1), BOX(0.9999)), 0.1, 0.2, 3000, 2999, INFINITY},
    {LESS(BOX(1), BOX(0.9999)), 0.1, 0.2, 3000, 2999, 3001},
    {LESS(BOX(0.9999), BOX(1)), 0.1, 0.2, 3000, INFINITY, 2999},
    {LESS(MESH, BOX(0.9999)), 0.1, 0.2, 30000, 29999, INFINITY},
    {LESS(BALL(0, 1), BALL(0, 0.9999)), 0, 0, 3000, 2999, INFINITY},
    {BOTH(LESS(BOX(1), BOX(0.9999)), MOVED(0, -2, FLOOR)), 0.1, 0.2, 3000, 2999, 3002},
    {BOTH(LESS(BOX(1), BOX(0.9999)), BALL(5000, 1)), 0.1, 0.2, 3000, 2999, INFINITY},
    {MOVED(10, 0, LESS(BOX(1), BOX(0.999))), 10.1, 0.2, 100000, 99999, INFINITY},
    {MOVED(0, 100, LESS(BOX(1), BOX(0.9999))), 0.1, 0.2, 3100, 2999, INFINITY},
    {MOVED(0, 10000, LESS(BOX(1), BOX(0.9999))), 0.1, 0.2, 13000, 2999, INFINITY},
    {MOVED(0, 10000, TURNED(17, LESS(MESH, BOX(0.9999)))), 0.1, 0.2, 13000, 2999, INFINITY},
    {BOTH(MOVED(0, 10000, LESS(BOX(1), BOX(0.9999))), BALL(5, 1)), 0.1, 0.2, 13000, 2999, INFINITY},
    {LESS(BALL(10000, 1), BALL(10000, 0.9999)), 10000, 0, 3000, 2999, INFINITY},
    {CAVITIES(BOX(1)), 0.1, 0.2, 10001, 0.9999, 3.0001},
    {CAVITIES(BALL(0, 1)), 0, 0, 10001, 0.9999, 3.0001},
    {CAVITIES(TURNED(17, MESH)), 0.1, 0.2, 10001, 0.9999, 3.0001},
    {BOTH(HOLLOW(BOX(1)), BLEND(BALL(5, 1), BALL(6, 1))), 0.1, 0.2, 13000, 2999, INFINITY},
    {MOVED(0, 10000, BOTH(MOVED(0, 1.0001, WIDENED(MESH)), MOVED(0, -1.0001, WIDENED(MESH)))), 0.1, 0.2,
     10001, 0.9999, 3.0001},
    {BLEND("{'shape': 'box', 'min': [-1000, -1000, -1], 'max': [1000, 1000, 0]}",
           MOVED(0, 0.1, BALL(0, 0.05))),
     0.2, 0, 0.1, 0.1, 1.277},
    {BLEND(FLOOR, BALL(50, 1)), 0, 0, 0.00004, 0.00004, INFINITY},
    {BLEND(BOX(1), BALL(50, 1)), 0, 0, 1.00004, 0.00004, 2.00004},
    {BLEND("{'shape': 'box', 'min': [-1, -1, 0], 'max': [1, 1, 0]}", BALL(50, 1)), 0.1, 0.2, 3, 3, 4},
    {BOTH("{'shape': 'torus', 'centre': [0, 0, 0], 'major': 1, 'minor': 0.25}", BALL(50, 1)), 1, 0, 0.2501,
     0.0001, 0.5003},
};

Test(composed, the_library_is_right_and_the_wrong_answer_fails) {
    put_cube_file();
    for (const composed_case *c = CASES; c < CASES + COUNT_OF(CASES); c++) {
        rg_shape shape = scene("%s", c->scene);
        rg_ray ray = rg_make_ray(at(c->x, c->y, c->z), at(0, 0, -1));
        float t = rg_first_t(&shape, &ray);
        cr_expect(t == c->right_t || fabs(t - c->right_t) <= 16 * U * c->z, "%s: %.9g", c->scene, t);
        rg_free_shape(&shape);
        put_scene_file(c->scene);
        step("printf 'ox,oy,oz,dx,dy,dz\\n%.9g,%.9g,%.9g,0,0,-1\\n' >ray.csv", c->x, c->y, c->z);
        const char *judged = "raygauge verify scene.json --input ray.csv --answers answers.csv";
        for (int is_oracle = 0; is_oracle < 2; is_oracle++) {
            step("raygauge trace scene.json ray.csv --kernel %s >answers.csv",
                 is_oracle ? "oracle" : "builtin");
            cr_expect_eq(shell("%s", judged)->status, 0, "%s", c->scene);
        }
        // Steps claim the tolerance of a march.
        step("printf 't,steps\\n%.9g,9\\n' >answers.csv", c->wrong_t);
        cr_expect_eq(shell("%s", judged)->status, 1, "%s", c->scene);
    }
}

Test(composed, every_family_passes_on_them) {
    put_cube_file();
    for (size_t i = 0; i < COUNT_OF(CASES); i += SANITIZED ? 5 : 1) {
        put_scene_file(CASES[i].scene);
        const outcome *run =
            shell("raygauge verify scene.json --rays 64 %s", strstr(CASES[i].scene, "plane") ? "" : "--walk");
        cr_expect_eq(run->status, 0, "%s\n%s%s", CASES[i].scene, run->out, run->err);
    }
}

// They cross the skin and then its rim, start in the skin, and cross the rim and then the skin.
Test(composed, a_ray_that_grazes_a_flush_cut_meets_only_real_faces) {
    put_cube_file();
    rg_shape drilled = scene(MOVED(0, 0.1, LESS(MESH, DRILL)));
    const rg_ray rays[] = {
        rg_make_ray(at(1.605, 1.036, -0.900130212), at(-0.787045, -0.616895, 5.493e-05)),
        rg_make_ray(at(0, 0, -0.900000036), at(-0.655785, 0.754948, 5e-07)),
        rg_make_ray(at(0.485473782, -0.225855812, -0.900000036), at(-0.655785, 0.754948, 5.377e-07))};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        answer given = {rg_first_hit(&drilled, &rays[i]), HAS_RG_HIT};
        cr_expect_eq(verdict_on((rules){0}, drilled, rays[i], given).fault, FAULT_NONE, "ray %zu", i);
    }
    rg_free_shape(&drilled);
}

Test(composed, a_mesh_whose_own_coordinates_are_far_keeps_its_thin_wall) {
    put_file(
        "far.obj",
        "v -1 -1 9999\nv 1 -1 9999\nv -1 1 9999\nv 1 1 9999\nv -1 -1 10001\nv 1 -1 10001\nv -1 1 10001\nv 1 1 10001\n"
        "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n");
    const char *mesh = "{'shape': 'mesh', 'file': 'far.obj'}";
    rg_shape hollows[] = {scene(LESS("%s", MOVED(0, 10000, BOX(0.9999))), mesh),
                          scene(LESS(MOVED(0, -10000, "%s"), BOX(0.9999)), mesh)};
    for (size_t i = 0; i < COUNT_OF(hollows); i++) {
        rg_hit hit =
            rg_first_hit(&hollows[i], &(rg_ray){at(0.1, 0.2, i == 0 ? 10003 : 3), at(0, 0, -1), 0, INFINITY});
        cr_expect(hit.entering && fabsf(hit.t - 2) < 1e-3, "scene %zu: %g", i, hit.t);
        rg_free_shape(&hollows[i]);
    }
}

Test(composed, the_edge_of_a_sharp_wedge_is_no_skin) {
    rg_shape wedge = scene(
        "{'shape': 'intersection', 'parts': [{'shape': 'cylinder', 'a': [0, 0, 0], 'b': [-1, -0.25, 0], 'radius': 1}, {'shape': 'plane', 'point': [0, 0, 0], 'normal': [-1, 0, 0]}]}");
    rg_ray ray = rg_make_ray(at(6e-6, 3, 0.1), at(0, -1, 0));
    rg_hit hit = rg_first_hit(&wedge, &ray);
    cr_expect(hit.status == RG_HIT && fabs(hit.t - (3 + 4 * 6e-6)) < 32 * U, "%.9g", hit.t);
    rg_free_shape(&wedge);
}

Test(composed, a_walk_from_afar_enters_and_leaves_each_thin_wall) {
    rg_shape hollow = scene(LESS(BOX(1), BOX(0.9999)));
    cr_expect_str_eq(walk_in_words(&hollow, rg_make_ray(at(0.1, 0.2, 30000), at(0, 0, -1))),
                     "in 29999, out 29999, in 30001, out 30001");
    rg_free_shape(&hollow);
}
