#include "mesh_support.h"

#include "base/memory.h"
#include "base/text.h"

#include <unistd.h>

void put_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = must_have(fopen(path, "we"));
    cr_assert(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

rg_shape mesh_in(const char *path) {
    rg_shape shape = {0};
    problem why = {""};
    cr_assert(read_mesh(path, &shape, &why), "%s", why.text);
    return shape;
}

void expect_triangles(const char *path, const char *wanted) {
    rg_shape shape = mesh_in(path);
    const rg_mesh_arrays *arrays = &shape.as.mesh->arrays;
    char text[2048] = "";
    for (size_t i = 0; i < arrays->triangle_count; i++) {
        append_text(text, sizeof text, "%u:", arrays->faces[i]);
        for (size_t corner = 0; corner < 3; corner++) {
            rg_vec3 v = arrays->vertices[arrays->corners[3 * i + corner]];
            append_text(text, sizeof text, " %.9g %.9g %.9g%c", v.x, v.y, v.z, corner < 2 ? ',' : ';');
        }
    }
    cr_expect_str_eq(text, wanted, "got %s\nnot %s\nfrom %s", text, wanted, file_text(path));
    rg_free_shape(&shape);
}

float t_from_above(const char *path, double x, double y) {
    rg_shape shape = mesh_in(path);
    rg_ray ray = rg_make_ray(at(x, y, 10), at(0, 0, -1));
    float t = rg_first_t(&shape, &ray);
    rg_free_shape(&shape);
    return t;
}

void expect_refused(const char *path, const char *words) {
    rg_shape shape = {0};
    problem why = {""};
    cr_assert_not(read_mesh(path, &shape, &why), "not refused for \"%s\": %s", words, file_text(path));
    expect_in(why.text, path);
    expect_in(why.text, words);
}

void expect_every_cut_refused(const char *path, size_t needed) {
    for (size_t size = needed; size > 0; size--) {
        cr_assert_eq(truncate(path, (off_t)size - 1), 0);
        expect_refused(path, "");
    }
}
