#include "sheets.h"
#include "bvh/boxes.h"

#include <math.h>
#include <stdlib.h>

// The array stays as it was if memory runs out.
static void *with_room(void *array, size_t *room, size_t count, size_t size, bool *failed) {
    void *larger = count > *room ? realloc(array, (count + *room) * size) : array;
    *room += count > *room && larger ? count : 0;
    *failed |= !larger;
    return larger ? larger : array;
}

static bool is_mirrored(const placement *at) {
    const double (*m)[3] = at->columns;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
               m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
               m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
           0;
}

static double triangles_of_open_meshes(const rg_node *node) {
    double count =
        rg_is_sheet(node) && node->kind == RG_MESH ? (double)node->as.leaf.mesh->arrays.triangle_count : 0;
    for (size_t i = 0; i < node->part_count && node->parts; i++) {
        count += triangles_of_open_meshes(&node->parts[i]);
    }
    return node->operation == RG_REPEAT ? count * rg_operand_count(node) : count;
}

bool rg_may_join_meshes(const rg_node *root) {
    return triangles_of_open_meshes(root) <= RG_MAX_JOINED_TRIANGLES;
}

bool rg_is_joined(const rg_node *sheet, const placement *at, bool joins_meshes) {
    return !at->is_affine && (sheet->kind == RG_TRIANGLE || (sheet->kind == RG_MESH && joins_meshes));
}

const char *rg_add_sheet(sheet_list *list, const rg_node *leaf, const placement *at,
                         const uint32_t *primitive, rg_box *box) {
    const rg_definition *given = &leaf->as.leaf;
    rg_vec3 lone[] = {given->triangle.a, given->triangle.b, given->triangle.c};
    rg_mesh_arrays own = leaf->kind == RG_MESH
                             ? given->mesh->arrays
                             : (rg_mesh_arrays){lone, 3, (const uint32_t[]){0, 1, 2}, 1, nullptr};
    size_t triangles = list->triangle_count + own.triangle_count;
    if (triangles > RG_MAX_TRIANGLES || list->vertex_count + own.vertex_count > UINT32_MAX) {
        return "the sheets may have 100,000,000 triangles in all";
    }
    bool failed = false;
    list->vertices = with_room(list->vertices, &list->vertex_room, list->vertex_count + own.vertex_count,
                               sizeof *list->vertices, &failed);
    list->corners =
        with_room(list->corners, &list->corner_room, 3 * triangles, sizeof *list->corners, &failed);
    list->faces = with_room(list->faces, &list->face_room, triangles, sizeof *list->faces, &failed);
    if (failed) {
        return "out of memory";
    }
    *box = (rg_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < own.vertex_count; i++) {
        rg_vec3 v = list->vertices[list->vertex_count + i] =
            narrowed(rg_place_point(at, widened(own.vertices[i])));
        *box = rg_box_hull(*box, (rg_box){{v.x, v.y, v.z}, {v.x, v.y, v.z}});
    }
    // A mirror image is wound the other way, so that its outside stays outside.
    bool mirrored = is_mirrored(at);
    for (size_t i = 0; i < own.triangle_count; i++, list->triangle_count++) {
        for (size_t k = 0; k < 3; k++) {
            list->corners[3 * list->triangle_count + k] =
                (uint32_t)list->vertex_count + own.corners[3 * i + (mirrored ? 2 - k : k)];
        }
        uint32_t own_face = own.faces ? own.faces[i] : (uint32_t)i;
        list->faces[list->triangle_count] = primitive ? *primitive : own_face;
    }
    list->vertex_count += own.vertex_count;
    return nullptr;
}

rg_shape rg_join_sheets(sheet_list *list, const char *problem) {
    rg_shape mesh = {.problem = problem};
    if (!problem && list->triangle_count > 0) {
        mesh = rg_make_mesh(&(rg_mesh_arrays){list->vertices, list->vertex_count, list->corners,
                                              list->triangle_count, list->faces},
                            1);
        rg_find_inside(&mesh);
    }
    free(list->vertices);
    free(list->corners);
    free(list->faces);
    return mesh;
}
