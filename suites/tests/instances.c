// Shapes under matrices, instances of meshes, and a hit's place on its face.
#include "box_meshes.h"

#include "base/memory.h"
#include "suites/scenes/generated_meshes.h"

TestSuite(instances, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define BALL "{'shape': 'sphere', 'centre': [0, 0, 0], 'radius': 1}"
#define BOX "{'shape': 'box', 'min': [-1, -1, -1], 'max': [1, 1, 1]}"
#define DISC "{'shape': 'disc', 'centre': [0, 0, 2], 'normal': [0, 1, 1], 'radius': 1}"
#define DRILL "{'shape': 'cylinder', 'a': [0, 0, -1], 'b': [0, 0, 1], 'radius': 0.5}"
#define MESH(name) "{'shape': 'mesh', 'file': '" name ".obj'}"
#define GROUP(operation, parts) "{'shape': '" operation "', 'parts': [" parts "]}"
#define WIDENED(part) "{'shape': 'scale', 'factor': [3, 1, 1], 'part': " part "}"
#define SHEARED(x, part)                                                                                     \
    "{'shape': 'transform', 'matrix': [[1, 0.5, 0, " #x                                                      \
    "], [0, -2, 0.25, 0], [0.125, 0, 1, 0]], 'part': " part "}"
#define KERNEL "$SOURCE/suites/tests/kernels/placed.c"

static void put_meshes(void) {
    put_cube_file();
    put_file("roof.obj",
             "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 0 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
}

Test(instances, a_stretched_sphere_is_hit_where_it_is_and_faces_as_it_does) {
    rg_shape shape = scene(WIDENED(BALL));
    rg_ray ray = rg_make_ray(at(1.8, 5, 0), at(0, -1, 0));
    rg_vec3 normal = at(1 / sqrt(17), 4 / sqrt(17), 0);
    rg_hit hit = rg_first_hit(&shape, &ray);
    cr_expect(fabs(hit.t - 4.2) < 1e-6 && fabsf(hit.normal.x - normal.x) < 1e-6 && hit.entering);
    cr_expect_eq(verdict_on((rules){}, shape, ray, full_hit(4.2, normal, true)).fault, FAULT_NONE);
    rg_vec3 by_the_matrix = at(9 / sqrt(97), 4 / sqrt(97), 0);
    cr_expect_eq(verdict_on((rules){}, shape, ray, full_hit(4.2, by_the_matrix, true)).fault, FAULT_NORMAL);
    rg_free_shape(&shape);
}

// Its own frame magnifies what a kernel rounds in the world a thousand times.
Test(instances, epsilon_is_stretched_with_the_part) {
    rg_shape pancake = scene("{'shape': 'scale', 'factor': [1, 1, 0.001], 'part': " BOX "}");
    rg_ray ray = rg_make_ray(at(0, 0, 0.003), at(0, 0, -1));
    cr_expect_eq(verdict_on((rules){}, pancake, ray, hit_at(0.002 + 1e-9)).fault, FAULT_NONE);
    cr_expect_eq(verdict_on((rules){}, pancake, ray, hit_at(0.002 + 1e-7)).fault, FAULT_OFF_SURFACE);
    rg_free_shape(&pancake);
}

Test(instances, every_kind_passes_under_random_matrices) {
    step("raygauge verify --shape composition --rays %d", SANITIZED ? 256 : 2048);
    step("raygauge verify --shape composition --rays 256 --method march");
}

Test(instances, scenes_with_matrices_pass_and_so_do_the_oracles_answers) {
    static const char *const SCENES[] = {
        SHEARED(1, GROUP("difference", BOX ", " DRILL)),
        GROUP("difference", BOX ", " WIDENED(DRILL)),
        GROUP("union", SHEARED(0, MESH("cube")) ", " SHEARED(1, MESH("cube")) ", " SHEARED(9, MESH("cube"))),
        GROUP("union", SHEARED(0, MESH("roof")) ", " DISC ", " WIDENED(BALL) ", " MESH("roof")),
        GROUP("intersection", SHEARED(0, MESH("cube")) ", " WIDENED(BALL)),
    };
    put_meshes();
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        put_scene_file(SCENES[i]);
        step("raygauge verify scene.json --rays %d %s", SANITIZED ? 64 : 256, i == 3 ? "" : "--walk");
        step("raygauge rays scene.json --family aimed,inside --rays 40 >rays.csv");
        step("raygauge trace scene.json rays.csv --kernel oracle >answers.csv");
        step("raygauge verify scene.json --input rays.csv --answers answers.csv");
    }
}

Test(instances, instances_that_overlap_are_one_solid) {
    put_meshes();
    rg_shape both = scene(GROUP("union", SHEARED(0, MESH("cube")) ", " SHEARED(1, MESH("cube"))));
    rg_hit hit = rg_first_hit(&both, &(rg_ray){at(-0.5, 0, 0), at(1, 0, 0), 0, INFINITY});
    cr_expect(hit.primitive == 1 && !hit.entering && fabs(hit.t - (2.5 - 1.0 / 128)) < 1e-5, "%.9g", hit.t);
    rg_free_shape(&both);
}

Test(instances, a_mesh_that_is_repeated_much_is_stored_once_and_a_hit_names_its_copy_and_its_face) {
    put_meshes();
    rg_shape roofs = scene(
        "{'shape': 'repeat', 'period': [3, 3, 0], 'count': [2, 2, 1], 'part': " SHEARED(0, MESH("roof")) "}");
    rg_ray ray = rg_make_ray(at(3 + 0.5, 3 + 0.125, 5), at(0, 0, -1));
    rg_hit hit = rg_first_hit(&roofs, &ray);
    cr_expect(!roofs.as.composition->sheets && hit.primitive == 3 && hit.face == 1 &&
              fabs(hit.u - 0.25) < 1e-6 && fabs(hit.v - 0.5) < 1e-6);
    answer given = {hit, all_parts_of_hit(RG_COMPOSITION)};
    cr_expect_eq(verdict_on((rules){}, roofs, ray, given).fault, FAULT_NONE);
    given.hit.primitive = 2;
    cr_expect_eq(verdict_on((rules){}, roofs, ray, given).fault, FAULT_PRIMITIVE);
    given.hit = hit;
    given.hit.face = 0;
    cr_expect_eq(verdict_on((rules){}, roofs, ray, given).fault, FAULT_PRIMITIVE);
    rg_free_shape(&roofs);

    rg_shape bowl = kept_mesh(&(mesh_recipe){OPEN_BOWL, .size = 2});
    rg_node leaf = rg_leaf(bowl);
    rg_shape many = rg_compose(
        &(rg_node){RG_REPEAT, .parts = &leaf, .part_count = 1, .as.repeat = {at(3, 3, 0), at(200, 200, 1)}});
    cr_expect(many.kind == RG_COMPOSITION && !many.as.composition->sheets &&
              many.as.composition->primitive_count == 40000);
    rg_free_shape(&many);
}

// Each ray starts in one of many closed meshes, and is aimed at a vertex of it or at the middle of an edge.
Test(instances, no_ray_leaks_from_an_instance_and_a_batch_agrees_with_single_calls) {
    enum { COPIES = 600, SHOTS = 20000 };
    rg_node leaf = rg_leaf(kept_mesh(&(mesh_recipe){.size = 1}));
    const rg_mesh_arrays *mesh = &leaf.as.leaf.mesh->arrays;
    static rg_node copies[COPIES];
    rng d = make_rng(1, 0, 0);
    for (int i = 0; i < COPIES; i++) {
        copies[i] = (rg_node){RG_TRANSFORM, .parts = &leaf, .part_count = 1};
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                copies[i].as.transform.matrix[row][column] =
                    (float)((row == column) + uniform(&d, -0.3, 0.3));
            }
            copies[i].as.transform.matrix[row][3] = (float)(4 * (i >> 4 * row & 15));
        }
    }
    rg_shape all = rg_compose(&(rg_node){RG_UNION, .parts = copies, .part_count = COPIES});
    static float columns[6][SHOTS];
    static float t[SHOTS];
    for (int i = 0; i < SHOTS; i++) {
        const uint32_t *corners = &mesh->corners[3 * (size_t)one_of(&d, (int)mesh->triangle_count)];
        v3 target =
            v3_between(v3_from(mesh->vertices[corners[0]]), v3_from(mesh->vertices[corners[1]]), i % 2 * 0.5);
        for (int k = 0; k < 3; k++) {
            const float *row = copies[i % COPIES].as.transform.matrix[k];
            columns[k][i] = row[3];
            columns[3 + k][i] = (float)v3_dot((v3){row[0], row[1], row[2]}, target);
        }
    }
    rg_first_t_batch(
        &all, &(rg_rays){SHOTS, columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]}, t);
    for (int i = 0; i < SHOTS; i++) {
        rg_hit hit =
            rg_first_hit(&all, &(rg_ray){at(columns[0][i], columns[1][i], columns[2][i]),
                                         at(columns[3][i], columns[4][i], columns[5][i]), 0, INFINITY});
        cr_assert(hit.t == t[i] && hit.t < 1.001 && hit.primitive == (uint32_t)(i % COPIES) && !hit.entering,
                  "ray %d: %g", i, hit.t);
    }
    rg_free_shape(&all);
}

Test(instances, trace_gives_barycentrics) {
    put_scene_file("{'shape': 'triangle', 'a': [0, 0, 0], 'b': [1, 0, 0], 'c': [0, 1, 0]}");
    put_file("ray.csv", "0.25,0.5,2,0,0,-1\n");
    put_file("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 -1\nf 1 2 4\nf 1 2 3\n");
    expect_in(step("raygauge trace scene.json ray.csv")->out, ",0,0.25,0.5\n");
    expect_in(step("raygauge trace triangle.obj ray.csv")->out, ",1,0.25,0.5\n");
    expect_in(step("raygauge trace triangle.obj ray.csv --kernel oracle")->out, ",1,0.25,0.5\n");
}

Test(instances, a_users_kernel_is_judged_under_matrices_and_on_faces) {
    static const struct {
        const char *flaw, *shape, *words;
    } FLAWS[] = {{"NORMAL_BY_MATRIX", "composition", "gives a wrong normal"},
                 {"T_IN_OWN_FRAME", "composition", "hits off the surface"},
                 {"SWAPPED_UV", "triangle", "wrong barycentric"},
                 {"SWAPPED_UV", "mesh", "wrong barycentric"},
                 {"FARTHER_FACE", "mesh", "names the wrong primitive or face"}};
    expect_in(step("raygauge verify --kernel " KERNEL " --rays 256")->out,
              "raygauge_transformed_mesh_full_hit");
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        const outcome *run =
            shell("raygauge verify --kernel " KERNEL " --cflags -D%s --shape %s --rays 256 --family aimed",
                  FLAWS[i].flaw, FLAWS[i].shape);
        expect_in(expect_status(1, run)->out, FLAWS[i].words);
    }
    put_scene_file(WIDENED(BALL));
    step("raygauge verify scene.json --kernel " KERNEL " --rays 256");
    put_scene_file(WIDENED(BOX));
    expect_in(expect_status(2, shell("raygauge verify scene.json --kernel " KERNEL))->err,
              "no raygauge_transformed_ function");
}

Test(instances, a_singular_matrix_is_refused_by_name) {
    put_scene_file("{'shape': 'transform', 'part': " BALL
                   ",\n'matrix': [[1, 2, 3, 0], [2, 4, 6, 0], [0, 0, 1, 0]]}");
    expect_in(expect_status(2, shell("raygauge verify scene.json"))->err,
              "scene.json:2: transform: the matrix must be finite and not singular");
    put_scene_file("{'shape': 'scale', 'factor': [1, 0, 1], 'part': " BALL "}");
    expect_in(expect_status(2, shell("raygauge verify scene.json"))->err, "each factor");
    put_scene_file("{'shape': 'transform', 'matrix': [[1, 0, 0], [0, 1, 0], [0, 0, 1]], 'part': " BALL "}");
    expect_in(expect_status(2, shell("raygauge verify scene.json"))->err,
              "\"matrix\" must be three rows of four");
}

// 1,100 nodes of one strip of 1,000 triangles, each a unit further along x.
Test(instances, a_large_gltf_scene_keeps_its_instances) {
    enum { NODES = 1100, VERTICES = 1002 };
    FILE *file = fopen("strip.bin", "wb");
    cr_assert(file);
    for (int i = 0; i < VERTICES; i++) {
        fwrite((float[]){(float)(i % 2) / 2, (float)(i - i % 2), 0}, sizeof(float), 3, file);
    }
    fclose(file);
    json_t *nodes = json_array();
    json_t *roots = json_array();
    for (int i = 0; i < NODES; i++) {
        json_array_append_new(nodes, json_pack("{si s[iii]}", "mesh", 0, "translation", i, 0, 0));
        json_array_append_new(roots, json_integer(i));
    }
    json_t *gltf =
        json_pack("{s{ss} so s[{so}] s[{s[{s{si} si}]}] s[{si si si ss}] s[{si si}] s[{ss si}]}", "asset",
                  "version", "2.0", "nodes", nodes, "scenes", "nodes", roots, "meshes", "primitives",
                  "attributes", "POSITION", 0, "mode", 5, "accessors", "bufferView", 0, "componentType", 5126,
                  "count", VERTICES, "type", "VEC3", "bufferViews", "buffer", 0, "byteLength", 12 * VERTICES,
                  "buffers", "uri", "strip.bin", "byteLength", 12 * VERTICES);
    json_dump_file(gltf, "strips.gltf", 0);
    json_decref(gltf);
    rg_shape shape;
    problem why;
    cr_assert(read_scene("strips.gltf", &shape, &why), "%s", why.text);
    rg_hit hit = rg_first_hit(&shape, &(rg_ray){at(700.1, 20.1, 3), at(0, 0, -1), 0, INFINITY});
    cr_expect(hit.t == 3 && hit.primitive == 700 && hit.face == 20, "%g %u %u", hit.t, hit.primitive,
              hit.face);
    rg_free_shape(&shape);
}
