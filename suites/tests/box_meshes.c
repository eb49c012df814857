#include "box_meshes.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

// Bit i of a corner's number says that it is at the upper end of axis i.
static uint32_t corner_of_face(const mesh_box *box, unsigned face, unsigned triangle, unsigned which) {
    unsigned axis = face / 2;
    bool is_reversed = (box->inward >> (2 * face + triangle) & 1) == face % 2;
    unsigned place =
        (2 * triangle + (box->other_diagonal >> face & 1) + (is_reversed ? 2 - which : which)) % 4;
    return face % 2 << axis | (unsigned)(place == 1 || place == 2) << (axis + 1) % 3 |
           place / 2 << (axis + 2) % 3;
}

rg_shape mesh_of_boxes(const mesh_box *boxes, size_t count) {
    rg_vec3 *vertices = zeroed(8 * count, sizeof *vertices);
    uint32_t *corners = zeroed(36 * count, sizeof *corners);
    size_t corner_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double *ends[] = {boxes[i].lower, boxes[i].upper};
        for (uint32_t k = 0; k < 8; k++) {
            vertices[8 * i + k] = at(ends[k & 1][0], ends[k >> 1 & 1][1], ends[k >> 2][2]);
        }
        for (unsigned k = 0; k < 36; k++) {
            if (!(boxes[i].left_out >> k / 6 & 1)) {
                corners[corner_count++] = 8 * i + corner_of_face(&boxes[i], k / 6, k / 3 % 2, k % 3);
            }
        }
    }
    rg_shape mesh =
        rg_make_mesh(&(rg_mesh_arrays){vertices, 8 * count, corners, corner_count / 3, nullptr}, 1);
    rg_find_inside(&mesh);
    free(vertices);
    free(corners);
    return mesh;
}

rg_shape beside_a_ball(rg_shape mesh) {
    const rg_node parts[] = {rg_leaf(mesh), rg_leaf(rg_make_sphere(at(97, 83, 71), 0x1p-6F))};
    return rg_compose(&(rg_node){RG_UNION, .parts = parts, .part_count = 2});
}

enum { MOST_HITS = 1000 };

const char *walk_in_words(const rg_shape *shape, rg_ray ray) {
    static char words[256];
    *words = '\0';
    rg_hit hit = rg_first_hit(shape, &ray);
    for (int i = 0; hit.status == RG_HIT && i < MOST_HITS; i++, hit = rg_next_hit(shape, &ray, &hit)) {
        append_text(words, sizeof words, "%s%s %.6g", i > 0 ? ", " : "", hit.entering ? "in" : "out", hit.t);
        cr_expect_eq(v3_dot(v3_from(hit.normal), v3_from(ray.direction)) < 0, hit.entering, "%s", words);
    }
    return words;
}

double path_length(const rg_shape *shape, rg_ray ray) {
    rg_hit hit = rg_first_hit(shape, &ray);
    bool inside = hit.status == RG_HIT && !hit.entering;
    double length = inside ? -ray.tmin : 0;
    for (int i = 0; hit.status == RG_HIT && hit.entering != inside && i < MOST_HITS; i++) {
        inside = hit.entering;
        length += inside ? -hit.t : hit.t;
        hit = rg_next_hit(shape, &ray, &hit);
    }
    return hit.status == RG_MISS && !inside ? length : NAN;
}

void put_cube_file(void) {
    put_file("cube.obj",
             "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
             "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
}

void put_scene_file(const char *json) {
    put_file("quoted", json);
    step("tr \"'\" '\"' <quoted >scene.json");
}
