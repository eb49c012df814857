#include "made_meshes.h"

#include "formats/problem.h"

#include <raygauge/mesh.h>
#include <stdlib.h>

// Like a sine with a period of 1, in arithmetic that every machine rounds alike.
static double wave(double x) {
    double s = 2 * (x - floor(x)) - 1;
    return 4 * s * (1 - fabs(s));
}

// From a point of the cube from -1 to 1. Grid lines that two sides share give the same bits on both.
static v3 shaped(mesh_style style, v3 p) {
    if (style == SLIVERED_CUBE) {
        for (int twice = 0; twice < 2; twice++) {
            p = (v3){p.x * (1.5 - 0.5 * p.x * p.x), p.y * (1.5 - 0.5 * p.y * p.y),
                     p.z * (1.5 - 0.5 * p.z * p.z)};
        }
        return p;
    }
    v3 u = v3_unit(p);
    double bumps = 0.14 * wave(1.1 * u.x + 0.3) * wave(0.9 * u.y + 0.1) * wave(1.3 * u.z + 0.4) +
                   0.03 * wave(4 * u.x + 3 * u.y) * wave(5 * u.z - 2 * u.x);
    return v3_scaled(u, 0.85 + bumps);
}

rg_shape make_mesh(mesh_style style, size_t triangles, double size, v3 centre) {
    size_t sides = style == OPEN_BOWL ? 5 : 6;
    size_t cells = (size_t)ceil(sqrt((double)triangles / 2 / (double)sides));
    size_t row = cells + 1;
    rg_vec3 *vertices = zeroed(sides * row * row, sizeof *vertices);
    uint32_t *corners = zeroed(sides * cells * cells * 6, sizeof *corners);
    size_t corner_count = 0;
    for (size_t at = 0; at < sides * row * row; at++) {
        size_t side = at / row / row;
        size_t i = at / row % row;
        size_t j = at % row;
        int axis = (int)(side / 2);
        v3 p = v3_along(
            v3_along(v3_scaled(v3_axis(axis), side % 2 ? -1 : 1), v3_axis((axis + 1 + (int)side % 2) % 3),
                     (2.0 * (double)i - (double)cells) / (double)cells),
            v3_axis((axis + 2 - (int)side % 2) % 3), (2.0 * (double)j - (double)cells) / (double)cells);
        vertices[at] = v3_rounded(v3_along(centre, shaped(style, p), size / 2));
        const size_t cell[] = {at, at + row, at + row + 1, at, at + row + 1, at + 1};
        for (size_t k = 0; k < COUNT_OF(cell) && i < cells && j < cells; k++) {
            corners[corner_count++] = (uint32_t)cell[k];
        }
    }
    rg_shape mesh =
        rg_make_mesh(&(rg_mesh_arrays){vertices, sides * row * row, corners, corner_count / 3, NULL}, 1);
    rg_find_inside(&mesh);
    free(vertices);
    free(corners);
    return mesh;
}

typedef struct kept {
    rg_shape shape;
    mesh_style style;
    double size; // 0 for a shape that was not made here.
    v3 centre;
} kept;

static kept *all_kept;
static size_t kept_count;

void keep_shape(rg_shape shape) {
#pragma omp critical(keeping)
    {
        all_kept = with_room(all_kept, kept_count, sizeof *all_kept);
        all_kept[kept_count++] = (kept){.shape = shape};
    }
}

rg_shape kept_mesh(mesh_style style, double size, v3 centre) {
    enum { TRIANGLES = 700 };
    rg_shape found;
#pragma omp critical(keeping)
    {
        size_t i = 0;
        for (; i < kept_count && !(all_kept[i].style == style && all_kept[i].size == size &&
                                   v3_length(v3_sub(all_kept[i].centre, centre)) == 0);
             i++) {
        }
        if (i == kept_count) {
            all_kept = with_room(all_kept, kept_count, sizeof *all_kept);
            all_kept[kept_count++] = (kept){make_mesh(style, TRIANGLES, size, centre), style, size, centre};
        }
        found = all_kept[i].shape;
    }
    return found;
}
