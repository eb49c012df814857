#include "centred_meshes.h"

#include "prepare/prepare.h"

#include <math.h>
#include <raygauge/raygauge.h>
#include <stdlib.h>

static wide3 middle_of(const rg_shape *mesh) {
    return stretched_by(moved(widened(mesh->prepared.lower), widened(mesh->prepared.upper), 1), 0.5);
}

bool rg_is_far_mesh(const rg_shape *shape) {
    return shape->kind == RG_MESH && rg_norm(middle_of(shape)) > NEAR_DIAGONALS * shape->prepared.diagonal;
}

// The centre is a multiple of a power of two near the size, so a vertex is moved exactly or by u of that
// size.
static centred_mesh centred(const rg_shape *mesh) {
    double grid = ldexp(1, ilogbf(mesh->prepared.diagonal) - 1);
    wide3 cells = stretched_by(middle_of(mesh), 1 / grid);
    centred_mesh made = {mesh->as.mesh, .centre = narrowed(stretched_by(
                                            (wide3){round(cells.x), round(cells.y), round(cells.z)}, grid))};
    rg_mesh_arrays arrays = mesh->as.mesh->arrays;
    rg_vec3 *vertices = calloc(arrays.vertex_count, sizeof *vertices);
    if (vertices) {
        for (size_t i = 0; i < arrays.vertex_count; i++) {
            vertices[i] = narrowed(rg_difference(arrays.vertices[i], made.centre));
        }
        arrays.vertices = vertices;
        made.copy = rg_make_mesh(&arrays, 1);
        rg_find_inside(&made.copy);
    }
    free(vertices);
    return made;
}

const centred_mesh *rg_centred_mesh(centred_mesh **list, const rg_shape *mesh) {
    while (*list && (*list)->source != mesh->as.mesh) {
        list = &(*list)->next;
    }
    if (!*list) {
        *list = malloc(sizeof **list);
        if (!*list) {
            return nullptr;
        }
        **list = centred(mesh);
    }
    return (*list)->copy.kind == RG_MESH ? *list : nullptr;
}

void rg_free_centred_meshes(centred_mesh *list) {
    while (list) {
        centred_mesh *next = list->next;
        rg_free_shape(&list->copy);
        free(list);
        list = next;
    }
}
