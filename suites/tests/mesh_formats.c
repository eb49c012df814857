// Reading OBJ, STL and PLY files, and writing meshes.
#include "base/memory.h"
#include "base/text.h"
#include "mesh_support.h"

#include <stdlib.h>

TestSuite(mesh_formats, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE "0: 0 0 0, 1 0 0, 0 1 0;"
#define PLY_START "ply\nformat ascii 1.0\n"
#define PLY_XYZ "property float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_HEADER PLY_START "element vertex 3\n" PLY_XYZ PLY_FACE "end_header\n"
#define PLY_ROWS "0 0 0\n1 0 0\n0 1 0\n"
#define STL_LOOP "outer loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
#define STL_FACET "facet normal 0 0 1\n" STL_LOOP

Test(mesh_formats, no_line_of_an_obj_file_is_dropped) {
    put_file("indented.obj", VERTICES "f 1 2 3\nv 2 0 0\nv 4 0 0\nv 2 2 0\n  f 4 5 6\n");
    cr_expect_eq(t_from_above("indented.obj", 2.2, 0.2), 10);
    put_file("point.obj", VERTICES "f -3 -2 -1\nv 2 0 .5\nv 4 0 .5\nv 2 2 0.5\nf -3 -2 -1\n");
    cr_expect_float_eq(t_from_above("point.obj", 2.2, 0.2), 9.5, 16 * U * 10);
    put_file("comments.obj", "v 0 0 0 # a\nv 1 0 0 # b\nv 1 1 0 # c\nv 0 1 0 # d\nf 1 2 3 4 # face 1\n");
    cr_expect_eq(t_from_above("comments.obj", 0.5, 0.4), 10);
}

Test(mesh_formats, text_reads_the_same_however_it_is_typed_or_saved) {
    static const char *const FILES[][2] = {
        {"a.obj", "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\n\r\nv 0 1 0\r\nf 1 2 3\r\n\x1A"},
        {"a.obj", "v 0 0 0\rv 1 0 0\r# c\rv 0 1 0\rf 1 2 3"},
        {"a.OBJ", "\tV\t-0 +0. .0\n V  1E0 0 0 1\nV 0,0 1,000 0 1 .5 0\nF 1 2 3#c\n"},
        {"a.obj", "# C:\\\nv 0 \\\n0 0\nv 1 0\\ \r\n 0\nv 0 1 0\ng a \\\n b\nf 1 2 \\\n3\n"},
        {"a.obj", "mtllib none.mtl\n" VERTICES
                  "vt 0 0\nvn 0 0 1\nusemtl a b\nl 1 2\np 1\nf 1 2\nf 1/1 2//1 -1/-1/-1\n"},
        {"a.obj", "f 1 2 3\n" VERTICES "v nan 0 0\ncstype bezier\ndeg 1\ncurv 0 1 1 2\nparm u 0 1\nend\n"},
        {"a.stl", "solid a facet\n" STL_FACET "endsolid a facet\nsolid\nendsolid"},
        {"a.stl", "solid\nfacet normal -1.#IND00 -1.#IND00 nan\n" STL_LOOP "endsolid\n"},
        {"a.STL",
         "\xEF\xBB\xBF\r SOLID\r\tFACET\rOUTER LOOP\rVERTEX 0 0 0\rVERTEX 1. 0 0 # c\r\rVERTEX 0 .1e1 0\rENDLOOP ENDFACET\rENDSOLID"},
        {"a.ply", PLY_HEADER "\n  0 0 0\n1\t0 0 # c\n\n0 1\n0\n3.0 0 1 2"},
        {"a.PLY",
         "\xEF\xBB\xBFPLY\rFORMAT ASCII 1.0\rMade by hand\rcomment C:\\\rELEMENT VERTEX 3\r PROPERTY INT Z\rproperty list int float n\rproperty double y\rproperty float32 x\r" PLY_FACE
         "END_HEADER \r0 2 9 9 0 0\r0 0 0 1\r0 1 9 1 0\r3 0 1 2\r"},
        {"a.ply", PLY_START "element none 999999999999\n" PLY_FACE
                            "element edge 1\nproperty int x\nelement vertex 3\n" PLY_XYZ
                            "end_header\n3 0 1 2\n7\n" PLY_ROWS},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        put_file(FILES[i][0], FILES[i][1]);
        expect_triangles(FILES[i][0], TRIANGLE);
    }
}

Test(mesh_formats, faces_keep_the_files_order_and_those_of_no_area_count) {
    put_file("a.obj",
             VERTICES "v 1 1 0\no a\nusemtl x\nf 1 1 2\no b\nusemtl y\nf 1 2 4 3\no a\nusemtl x\nf 3 2 1\n");
    expect_triangles(
        "a.obj",
        "0: 0 0 0, 0 0 0, 1 0 0;1: 0 0 0, 1 0 0, 1 1 0;1: 0 0 0, 1 1 0, 0 1 0;2: 0 1 0, 1 0 0, 0 0 0;");
}

// The first two lie a hair to either side of a tie, and so are spoilt by rounding to double first.
Test(mesh_formats, coordinates_are_rounded_once_to_the_nearest) {
#define HARD "1.00000005960464477539062500000000001 1.00000017881393432617187499999999999 0.1234567"
    static const char *const FILES[][2] = {
        {"a.obj", "v " HARD "\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
        {"a.stl", "solid\nfacet\nouter loop\nvertex " HARD
                  "\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"},
        {"a.ply",
         PLY_START "element vertex 3\nproperty double x\nproperty float y\nproperty float z\n" PLY_FACE
                   "end_header\n" HARD "\n1 0 0\n0 1 0\n3 0 1 2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        put_file(FILES[i][0], FILES[i][1]);
        expect_triangles(FILES[i][0], "0: 1.00000012 1.00000012 0.123456702, 1 0 0, 0 1 0;");
    }
}

Test(mesh_formats, bad_text_is_refused_with_its_line) {
    static const char *const FILES[][3] = {
        {"a.obj", "", "no faces"},
        {"a.obj", VERTICES "f 1 2 4\n", ":4: face 0 has a vertex index that is out of range"},
        {"a.obj", VERTICES "f 1 2 -4\nv 1 1 1\n", ":4: face 0 has a vertex index that is out of range"},
        {"a.obj", VERTICES "f 1 2 18446744073709551619\n", "out of range"},
        {"a.obj", VERTICES "f 0 1 2\n", ":4: the vertex index 0"},
        {"a.obj", VERTICES "f 1 2 3.5\n", ":4: expected a vertex index, not \"3.5\""},
        {"a.obj", VERTICES "f 1 2 3\nf 1 2", ":5: the file is cut short"},
        {"a.obj", VERTICES "f\nf 1 2 3\n", ":4: face 0 has no corners"},
        {"a.obj", VERTICES "v nan 0 0\nf 1 2 4\n", ":5: face 0 has a vertex that is NaN"},
        {"a.obj", VERTICES "v 1e39 0 0\nf 1 2 4\n", "infinite"},
        {"a.obj", VERTICES "v 1e30 0 0\nf 1 2 4\n", "2^60"},
        {"a.obj", "\r\n\rv 0 0\nv 1 0 0\n", ":3: expected a number before the end of the line"},
        {"a.obj", "v 0 0 1.#QNAN\n", ":1: expected a number, not \"1.#QNAN\""},
        {"a.obj", "v 1, 2, 3\n", "not \"1,\""},
        {"a.obj", "v 1\xC2\xA0 2 3\n", "not \"1\\xC2\\xA0\""},
        {"a.obj", "v 1 2 3 2\n", ":1: the vertex has a weight of 2"},
        {"a.obj", "v 1 2 3 4 5\n", "has 5 numbers"},
        {"a.obj", "v 1 2 3 4 5 6 7 8\n", "the end of the vertex"},
        {"a.obj", VERTICES "f 1 2 3\ncstype bezier\nsurf 0 1 0 1 1 2 3\n",
         ":6: free-form surfaces (\"surf\")"},
        {"a.obj", VERTICES "f 1 2 3\ncall b.obj\n", ":5: \"call\" is not supported"},
        {"a.obj", VERTICES "f 1 2 3\nf1 3 2\n", ":5: expected an OBJ statement"},
        {"a.obj", "mtllib C:\\\n" VERTICES, ":1: the backslash"},
        {"a.stl", "solid\n" STL_FACET, ":9: the file is cut short"},
        {"a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nendloop\n", ":6: expected vertex"},
        {"a.stl", "solid\nfacet\nouter loop\nvertex 0 0 x\n", ":4: expected a number"},
        {"a.stl", "solid\n" STL_FACET "endsolid\n" STL_FACET, ":10: expected solid"},
        {"a.ply", PLY_START "element vertex 3\n", "cut short"},
        {"a.ply", PLY_HEADER PLY_ROWS "3 0 2", ":13: the file is cut short"},
        {"a.ply", PLY_HEADER PLY_ROWS "3 0 2 7\n", ":13: face 0 has a vertex index"},
        {"a.ply", PLY_HEADER PLY_ROWS "3 0 1 1.5\n", ":13: expected a whole number"},
        {"a.ply", PLY_HEADER PLY_ROWS "-3 0 1 2\n", ":13: a list has a negative length"},
        {"a.ply", PLY_HEADER PLY_ROWS "3 0 1 2\n3 0 2 1\n", ":14: there are more rows"},
        {"a.ply", PLY_HEADER "0 0\n1 0 0\n0 1 0\n3 0 1 2\n", ":10: the row has more or fewer values"},
        {"a.ply", PLY_START "element face 100000001\n", ":3: a mesh may have at most 100,000,000"},
        {"a.ply", PLY_START "element vertex 1\nproperty float x\nend_header\n0\n",
         ":3: the element vertex needs one property named y"},
        {"a.ply", PLY_START "element vertex 1\nproprety float x\n", ":4: expected element, property"},
        {"a.ply", PLY_START "element vertex 1\nproperty half x\n", ":4: expected a type"},
        {"a.ply", PLY_START "element face 1\nproperty int vertex_indices\n",
         ":4: vertex_indices must be a list"},
        {"a.ply", "ply\nend_header\n", "no format line"},
        {"a.off", "OFF\n", "a mesh file ends in"},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        put_file(FILES[i][0], FILES[i][1]);
        expect_refused(FILES[i][0], FILES[i][2]);
    }
    for (const char *const *path = (const char *[]){"a.obj", "a.stl", "a.ply", "a.gltf", nullptr}; *path;
         path++) {
        put_bytes(*path, "\xFF\xFE#\0 \0\n\0", 8);
        expect_refused(*path, "save the file as UTF-8");
    }
}

Test(mesh_formats, a_refusal_is_exit_status_2) {
    put_file("a.obj", VERTICES "f 1 2 4\n");
    const outcome *run = shell("raygauge verify a.obj");
    cr_expect_eq(run->status, 2);
    expect_in(run->err, "a.obj:4: ");
}

static void put_long_file(const char *path, const char *start, const char *end) {
    char *text = formatted("%s%5000s%s", start, "", end);
    put_file(path, text);
    free(text);
}

Test(mesh_formats, a_long_file_with_no_last_line_end_must_show_that_it_is_whole) {
    put_long_file("open.obj", VERTICES, "f 1 2 3");
    expect_refused("open.obj", ":4: the file seems cut short");
    put_long_file("closed.obj", VERTICES, "v 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4");
    cr_expect_eq(t_from_above("closed.obj", 0.25, 0.25), 9.5);
    const char *ply =
        PLY_START "element vertex 12\n" PLY_XYZ PLY_FACE "end_header\n" PLY_ROWS PLY_ROWS PLY_ROWS PLY_ROWS;
    put_long_file("a.ply", ply, "3 0 1 2");
    expect_triangles("a.ply", TRIANGLE);
    put_long_file("a.ply", ply, "3 2 0 1");
    expect_refused("a.ply", ":22: the file seems cut short");
}

Test(mesh_formats, strips_restart_and_keep_one_winding) {
    put_file("strips.ply",
             PLY_START "element vertex 4\n" PLY_XYZ
                       "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" PLY_ROWS
                       "1 1 0\n11 0 1 2 3 -1 0 1 -1 2 1 0\n");
    expect_triangles("strips.ply", TRIANGLE "1: 0 1 0, 1 0 0, 1 1 0;2: 0 1 0, 1 0 0, 0 0 0;");
    cr_expect_float_eq(t_from_above("strips.ply", 0.2, 0.2), 10, 16 * U * 10);
}

// A triangle at z = -1. Its first x is a little under -1, and starts with the byte of a line feed.
Test(mesh_formats, binary_ply_data_may_start_with_a_line_feed) {
    static const float POSITIONS[] = {-0x1.000014p0F, -1, -1, 3, -1, -1, -1, 3, -1};
    for (const char *const *end = (const char *[]){"\n", "\r\n", "\r", nullptr}; *end; end++) {
        FILE *file = must_have(fopen("a.ply", "we"));
        fprintf(file,
                "ply%sformat binary_little_endian 1.0\nelement vertex 3\n" PLY_XYZ
                "element face 1\nproperty list uchar uchar vertex_index\nend_header%s",
                *end, *end);
        fwrite(POSITIONS, sizeof POSITIONS, 1, file);
        fwrite("\3\0\1\2", 4, 1, file);
        fclose(file);
        cr_expect_eq(t_from_above("a.ply", 0.5, 0.4), 11);
        expect_triangles("a.ply", "0: -1.00000119 -1 -1, 3 -1 -1, -1 3 -1;");
    }
}

Test(mesh_formats, big_endian_ply_has_properties_of_any_type_and_order) {
    static const char BYTES[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty short z\nproperty list uchar ushort n\nproperty double x\nproperty char y\n"
        "element face 1\nproperty uchar red\nproperty list ushort uint vertex_indices\nend_header\n"
        "\xFF\xFE"
        "\1\0\7"
        "\x3F\xF8\0\0\0\0\0\0"
        "\x80"
        "\1\0"
        "\0"
        "\0\0\0\0\0\0\0\0"
        "\1"
        "\0\0"
        "\0"
        "\xC0\0\0\0\0\0\0\0"
        "\0"
        "\7"
        "\0\3"
        "\0\0\0\0\0\0\0\1\0\0\0\2";
    put_bytes("a.ply", BYTES, sizeof BYTES);
    expect_refused("a.ply", "longer than its header says");
    put_bytes("a.ply", BYTES, sizeof BYTES - 1);
    expect_triangles("a.ply", "0: 1.5 -128 -2, 0 1 256, -2 0 0;");
    expect_every_cut_refused("a.ply", sizeof BYTES - 1);
}

Test(mesh_formats, a_text_stl_or_ply_file_is_refused_wherever_it_is_cut) {
    static const char *const FILES[][2] = {{"a.stl", "solid\n" STL_FACET "endsolid"},
                                           {"a.ply", PLY_HEADER PLY_ROWS "3 0 1 2"}};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        put_file(FILES[i][0], FILES[i][1]);
        expect_triangles(FILES[i][0], TRIANGLE);
        expect_every_cut_refused(FILES[i][0], strlen(FILES[i][1]));
    }
}

static void expect_one_scene_text(const char *path, const rg_shape *other) {
    rg_shape shape = mesh_in(path);
    char *texts[] = {scene_text(&shape), scene_text(other)};
    cr_expect_str_eq(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
    rg_free_shape(&shape);
}

Test(mesh_formats, a_binary_stl_file_is_the_same_scene_as_its_obj) {
    struct {
        char title[80];
        uint32_t count;
        float normal[3], corners[9];
        char attribute[2], excess;
    } stl = {"solid, though binary", 1, {0}, {0, 0, 0, 1, 0, 0, 0, 1, 0}};
    enum { SIZE = 134 };
    put_bytes("a.stl", &stl, SIZE);
    expect_triangles("a.stl", TRIANGLE);
    put_file("a.obj", "v 0 1 0\nv 9 9 9\nv 1 0 0\nv -0 0 0\nf 4 3 1\n");
    rg_shape obj = mesh_in("a.obj");
    expect_one_scene_text("a.stl", &obj);
    rg_free_shape(&obj);
    expect_every_cut_refused("a.stl", SIZE);
    put_bytes("a.stl", &stl, SIZE + 1);
    expect_refused("a.stl", "longer than its header says");
}

Test(mesh_formats, a_written_mesh_reads_back_to_the_same_arrays) {
    static const rg_vec3 VERTICES_GIVEN[] = {
        {7, 7, 7}, {0, 1, 0x1p-149F}, {-0.0F, 0, 0}, {0.1F, 0, 0}, {0.1F, 0, 0}};
    static const uint32_t CORNERS[] = {2, 4, 1, 3, 2, 1, 1, 1, 1};
    rg_shape made = rg_make_mesh(&(rg_mesh_arrays){VERTICES_GIVEN, 5, CORNERS, 3, nullptr}, 1);
    char *name = mesh_file_name(made.as.mesh);
    cr_assert(write_mesh(name, made.as.mesh, &(problem){""}));
    rg_shape read = mesh_in(name);
    const rg_mesh_arrays *arrays = &read.as.mesh->arrays;
    cr_assert(arrays->vertex_count == 5 && arrays->triangle_count == 3);
    cr_expect_arr_eq(arrays->vertices, VERTICES_GIVEN, sizeof VERTICES_GIVEN);
    cr_expect_arr_eq(arrays->corners, CORNERS, sizeof CORNERS);
    put_file("a.obj", "v 0 0 0\nv 0.1 0 0\nv 0 1 1e-45\nf 1 2 3\nf 2 1 3\nf 3 3 3\n");
    expect_one_scene_text("a.obj", &read);
    free(name);
    rg_free_shape(&made);
    rg_free_shape(&read);
}

Test(mesh_formats, a_stored_case_is_replayed_though_its_mesh_was_misrounded) {
    put_file("a.obj", VERTICES "f 1 2 3\n");
    cr_assert_eq(shell("mkdir saved")->status, 0);
    put_file("saved/case.json", "{\"shape\": \"mesh\", \"file\": \"m.stl\"}");
    // The rays are unreadable, so that a message shows whether they were wanted.
    put_file("saved/case.csv", "no rays\n");
#define SOLID(x)                                                                                             \
    "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex " x " 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"
    put_file("saved/m.stl", SOLID("1.00000012"));
    expect_in(shell("raygauge verify a.obj --rays 200 --corpus saved")->err, "case.csv");
    put_file("saved/m.stl", SOLID("1.00001"));
    cr_expect_null(strstr(shell("raygauge verify a.obj --rays 200 --corpus saved")->err, "case.csv"));
}
