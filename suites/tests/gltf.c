// Reading glTF and GLB files.
#include "base/memory.h"
#include "base/text.h"
#include "mesh_support.h"

#include <stdlib.h>
#include <sys/stat.h>

TestSuite(gltf, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static const struct {
    float square[4][3];   // At 0
    float lifts[4][3];    // 48
    int16_t packed[4][4]; // 96
    uint8_t indices[8];   // 128
    float turn[4];        // 136
} BUFFER = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
            {{0, 0, 2}, {0, 0, 2}, {0, 0, 2}, {0, 0, 2}},
            {{0, 0, 0, 9}, {32767, 0, 0, 9}, {0, 32767, 0, 9}, {-32768, 0, 0, 9}},
            {0, 1, 2, 0, 1, 3, 2, 9},
            {0, 0, 0.70710677F, 0.70710677F}};

// Single quotes stand for double ones.
#define FLOATS "'bufferView': 0, 'componentType': 5126, 'type': 'VEC3'"
#define BYTES "'bufferView': 0, 'componentType': 5121, 'type': 'SCALAR'"
#define SHORTS "'bufferView': 1, 'componentType': 5122, 'type': 'VEC3', 'count': 4"
#define FIRST_THREE "{'attributes': {'POSITION': 0}, 'indices': 1}"
#define MESH_OF(primitive) "'meshes': [{'primitives': [" primitive "]}]"
#define INSTANCES(attributes) "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}"
#define TRIANGLE "0: 0 0 0, 1 0 0, 0 1 0;"

static const char PLAIN[] =
    "'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], " MESH_OF(
        FIRST_THREE) ","
                     "'buffers': [{'byteLength': 152, 'uri': 'the%20data.bin'}],"
                     "'bufferViews': [{'buffer': 0, 'byteLength': 152}, {'buffer': 0, 'byteOffset': 96, 'byteLength': 32, 'byteStride': 8}],"
                     "'accessors': [{" FLOATS ", 'count': 4}, {" BYTES ", 'byteOffset': 128, 'count': 3}]";

static json_t *object_of(const char *members) {
    char *text = formatted("{%s}", members);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    json_t *object = json_loads(text, 0, nullptr);
    cr_assert_not_null(object, "%s", text);
    free(text);
    return object;
}

// A file of one triangle, with these members in place of its own, and with "more" accessors from 2 on.
static char *gltf_text(const char *members) {
    json_t *root = object_of(PLAIN);
    json_object_update_new(root, object_of(members));
    json_array_extend(json_object_get(root, "accessors"), json_object_get(root, "more"));
    json_object_del(root, "more");
    char *text = json_dumps(root, 0);
    json_decref(root);
    return text;
}

static const char *put_gltf(const char *members) {
    char *text = gltf_text(members);
    mkdir("in", 0777);
    put_file("in/a.gltf", text);
    put_bytes("in/the data.bin", &BUFFER, sizeof BUFFER);
    free(text);
    return "in/a.gltf";
}

Test(gltf, strips_and_fans_are_numbered_through_the_files_meshes) {
    expect_triangles(put_gltf(""), TRIANGLE);
    expect_triangles(
        put_gltf(MESH_OF(
            "{'attributes': {'POSITION': 0}, 'mode': 1}, {'attributes': {'POSITION': 0}, 'mode': 5}")),
        TRIANGLE "1: 0 1 0, 1 0 0, 1 1 0;");
    expect_triangles(
        put_gltf(
            "'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [1]}], 'nodes': [{'mesh': 0}, {'mesh': 1}],"
            "'meshes': [{'primitives': [" FIRST_THREE
            "]}, {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 2, 'mode': 6}]}],"
            "'more': [{" BYTES ", 'byteOffset': 131, 'count': 4}]"),
        "1: 0 0 0, 1 0 0, 1 1 0;2: 0 0 0, 1 1 0, 0 1 0;");
}

Test(gltf, transforms_are_rounded_once_and_mirrors_keep_the_outside) {
    expect_triangles(
        put_gltf(
            "'nodes': [{'translation': [-1e9, 0, 0], 'children': [1]}, {'translation': [1000000000.25, 0, 0], 'mesh': 0}]"),
        "0: 0.25 0 0, 1.25 0 0, 0.25 1 0;");
    expect_triangles(
        put_gltf(
            "'nodes': [{'mesh': 0, 'translation': [0, 0, 5], 'rotation': [0, 0, 0.7071, 0.7071], 'scale': [2, 3, 1]}]"),
        "0: 0 0 5, 0 2 5, -3 0 5;");
    expect_triangles(
        put_gltf(
            "'nodes': [{'matrix': [1,0,0,0, 2,1,0,0, 0,0,1,0, 0,0,7,1], 'children': [1]}, {'mesh': 0, 'scale': [-1, 1, 1]}]"),
        "0: 2 1 7, -1 0 7, 0 0 7;");
}

Test(gltf, quantised_positions_are_read) {
#define QUANTISED                                                                                            \
    "'extensionsRequired': ['KHR_mesh_quantization', 'KHR_texture_transform']," MESH_OF(                     \
        "{'attributes': {'POSITION': 2}, 'mode': 5}")
    expect_triangles(put_gltf(QUANTISED ", 'more': [{" SHORTS ", 'normalized': true}]"),
                     TRIANGLE "1: 0 1 0, 1 0 0, -1 0 0;");
    put_gltf(QUANTISED ", 'more': [{" SHORTS
                       "}], 'nodes': [{'mesh': 0, 'scale': [3.0517578125e-5, 3.0517578125e-5, 1]}]");
    cr_expect_eq(t_from_above("in/a.gltf", 0.5, 0.4), 10);
    cr_expect_eq(t_from_above("in/a.gltf", 0.5, 0.6), INFINITY);
}

Test(gltf, instances_stand_under_their_node_and_share_face_numbers) {
    put_gltf("'nodes': [{'mesh': 0, " INSTANCES("'TRANSLATION': 2") "}], 'more': [{" FLOATS
                                                                    ", 'byteOffset': 48, 'count': 4}]");
    cr_expect_eq(t_from_above("in/a.gltf", 0.5, 0.4), 8);
    put_gltf("'nodes': [{'mesh': 0, 'scale': [2, 2, 2], " INSTANCES(
        "'TRANSLATION': 2") "}], 'more': [{" FLOATS ", 'count': 2}]");
    expect_triangles("in/a.gltf", "0: 0 0 0, 2 0 0, 0 2 0;0: 2 0 0, 4 0 0, 2 2 0;");
    put_gltf("'nodes': [{'mesh': 0, " INSTANCES(
        "'ROTATION': 2, 'SCALE': 3") "}],"
                                     "'more': [{'bufferView': 0, 'byteOffset': 136, 'componentType': 5126, 'type': 'VEC4', 'count': 1},"
                                     "{'bufferView': 0, 'byteOffset': 132, 'componentType': 5121, 'type': 'VEC3', 'count': 1}]");
    expect_triangles("in/a.gltf", "0: 0 0 0, 0 1 0, -3 0 0;");
}

Test(gltf, morph_targets_take_the_nodes_weights_or_else_the_meshs) {
#define MORPHED                                                                                              \
    "'more': [{" FLOATS                                                                                      \
    ", 'byteOffset': 48, 'count': 4}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'targets': [{}, {'POSITION': 2}]}]"
    cr_expect_eq(t_from_above(put_gltf(MORPHED "}]"), 0.5, 0.4), 10);
    cr_expect_eq(t_from_above(put_gltf(MORPHED ", 'weights': [0.5, 1]}]"), 0.5, 0.4), 8);
    cr_expect_eq(
        t_from_above(
            put_gltf(MORPHED ", 'weights': [0.5, 1]}], 'nodes': [{'mesh': 0, 'weights': [1, -0.25]}]"), 0.5,
            0.4),
        10.5);
    expect_refused(put_gltf(MORPHED ", 'weights': [1]}]"),
                   "meshes[0]: \"weights\" must be an array of 2 numbers");
}

Test(gltf, sparse_accessors_replace_stored_values_or_zeros) {
#define SPARSE(index_offset)                                                                                 \
    MESH_OF("{'attributes': {'POSITION': 2}}")                                                               \
    ", 'more': [{'count': 3, 'sparse': {'count': 2, 'indices': {" BYTES ", 'byteOffset': " #index_offset     \
    "}, 'values': {'bufferView': 0, 'byteOffset': 36}},"
    expect_triangles(put_gltf(SPARSE(128) FLOATS "}]"), "0: 1 1 0, 0 0 2, 0 1 0;");
    expect_triangles(put_gltf(SPARSE(129) "'componentType': 5126, 'type': 'VEC3'}]"),
                     "0: 0 0 0, 1 1 0, 0 0 2;");
    expect_refused(put_gltf(SPARSE(130) FLOATS "}]"), "accessors[2]: its sparse indices");
}

Test(gltf, a_buffer_may_be_in_a_data_uri_or_a_glb_chunk) {
    expect_triangles(
        put_gltf(MESH_OF(
            "{'attributes': {'POSITION': 0}}") ", 'buffers': [{'byteLength': 9, 'uri': 'data:application/octet-stream;base64,AAAAAQAAAAEA'}],"
                                               "'bufferViews': [{'buffer': 0, 'byteLength': 9}], 'accessors': [{'bufferView': 0, 'componentType': 5121, 'type': 'VEC3', 'count': 3}]"),
        TRIANGLE);
    enum { JSON_SIZE = 1024, SIZE = 28 + JSON_SIZE + sizeof BUFFER };
    char *text = gltf_text("'buffers': [{'byteLength': 152}]");
    FILE *file = must_have(fopen("a.glb", "we"));
    fputs("glTF", file);
    fwrite((uint32_t[]){2, SIZE, JSON_SIZE}, sizeof(uint32_t), 3, file);
    fprintf(file, "JSON%-*s", JSON_SIZE, text);
    fwrite(&(uint32_t){sizeof BUFFER}, sizeof(uint32_t), 1, file);
    fwrite("BIN", 4, 1, file);
    fwrite(&BUFFER, sizeof BUFFER, 1, file);
    fclose(file);
    free(text);
    expect_triangles("a.glb", TRIANGLE);
    expect_every_cut_refused("a.glb", SIZE);
}

Test(gltf, what_is_unsupported_or_damaged_is_refused_by_name) {
    static const char *const FILES[][2] = {
        {"'asset': {'version': '1.0'}", "glTF version 1 is not supported"},
        {"'extensionsRequired': ['KHR_draco_mesh_compression']", "KHR_draco_mesh_compression"},
        {"'extensionsRequired': ['VENDOR_unknown']", "VENDOR_unknown"},
        {"'buffers': [{'byteLength': 152, 'extensions': {'EXT_meshopt_compression': {}}}]",
         "EXT_meshopt_compression"},
        {MESH_OF(
             "{'attributes': {'POSITION': 2}, 'extensions': {'KHR_draco_mesh_compression': {}}}") ", 'more': [{'componentType': 5126, 'type': 'VEC3', 'count': 3}]",
         "KHR_draco_mesh_compression"},
        {"'nodes': [{'mesh': 0, 'skin': 0}]", "nodes[0]: skins are not supported"},
        {"'scenes': []", "no scene"},
        {"'nodes': [{'mesh': 0, 'children': [0]}]", "nodes[0]: it is in the scene twice"},
        {"'nodes': [{'mesh': 1}]", "there is no meshes[1]"},
        {"'nodes': [{'mesh': '0'}]", "nodes[0]: expected a whole number"},
        {"'nodes': [{'mesh': 0, 'scale': [1, '2', 1]}]", "\"scale\" must be an array of 3 numbers"},
        {"'nodes': [{'mesh': 0, 'rotation': [0, 0, 90, 0]}]", "unit length"},
        {"'nodes': [{'mesh': 0, 'matrix': [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]", "column by column"},
        {"'nodes': [{'mesh': 0, 'matrix': [], 'scale': []}]", "but not both"},
        {"'nodes': [{'mesh': 0, " INSTANCES("'TRANSLATION': 0, '_ID': 1") "}]", "differ in their counts"},
        {"'nodes': [{'mesh': 0, " INSTANCES("'_ID': 2") "}], 'more': [{'count': 100000001}]",
         "at most 100,000,000"},
        {MESH_OF("{'attributes': {'POSITION': 0}}"), "not a multiple of 3"},
        {MESH_OF("{'attributes': {'POSITION': 1}}"), "accessors[1]: as POSITION, its \"type\" must be VEC3"},
        {MESH_OF("{'attributes': {'POSITION': 0}, 'indices': 2}") ", 'more': [{" BYTES
                                                                  ", 'byteOffset': 133, 'count': 3}]",
         "the vertex index 9 is out of range"},
        {MESH_OF("{'attributes': {'POSITION': 2}}") ", 'more': [{" FLOATS ", 'count': 15}]",
         "accessors[2]: it reaches past"},
        {"'bufferViews': [{'buffer': 0, 'byteOffset': 4, 'byteLength': 152}]",
         "bufferViews[0]: it reaches past"},
        {"'buffers': [{'byteLength': 153, 'uri': 'the data.bin'}]", "buffers[0]: it is cut short"},
        {"'buffers': [{'byteLength': 152, 'uri': 'lost.bin'}]", "in/lost.bin: No such file"},
        {"'buffers': [{'byteLength': 152, 'uri': 'file:///a.bin'}]", "is not fetched"},
        {"'buffers': [{'byteLength': 152, 'uri': 'data:;base64,A*AA'}]", "not valid base64"},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        expect_refused(put_gltf(FILES[i][0]), FILES[i][1]);
    }
    put_file("a.gltf", "\xEF\xBB\xBF{\r\n\"asset\": {");
    expect_refused("a.gltf", ":2: the file is cut short");
}
