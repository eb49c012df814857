#include "generated_meshes.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/problem.h"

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
        rg_make_mesh(&(rg_mesh_arrays){vertices, sides * row * row, corners, corner_count / 3, nullptr}, 1);
    rg_find_inside(&mesh);
    free(vertices);
    free(corners);
    return mesh;
}

// Faces with vertices of their own, in the cube from -1 to 1 until they are placed.
typedef struct soup {
    const mesh_recipe *recipe;
    rg_vec3 *vertices;
    size_t count;
} soup;

static void add_vertex(soup *s, rg_vec3 v) {
    s->vertices = with_room(s->vertices, s->count, sizeof *s->vertices);
    s->vertices[s->count++] = v;
}

static void add_face(soup *s, v3 a, v3 b, v3 c) {
    const v3 corners[] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        add_vertex(s, v3_rounded(v3_along(s->recipe->centre, corners[i], s->recipe->size / 2)));
    }
}

static void add_scatter(soup *s, size_t count, double reach, rng *d) {
    // The first spans the cube, so that the mesh has the size that was asked for.
    add_face(s, (v3){-1, -1, uniform(d, -1, 1)}, (v3){1, uniform(d, -1, 0), -1},
             (v3){uniform(d, -1, 1), 1, 1});
    for (size_t i = 1; i < count; i++) {
        v3 middle = v3_scaled(in_cube(d), 1 - reach);
        v3 a = v3_along(middle, in_cube(d), reach);
        v3 b = v3_along(middle, in_cube(d), reach);
        add_face(s, a, b, v3_along(middle, in_cube(d), reach));
    }
}

// They share their centroid, or the centre of their boxes. On a grid of sixteenths, they mostly do so
// exactly.
static void add_faces_about_one_centre(soup *s, size_t count, bool by_centroid, rng *d) {
    for (size_t i = 0; i < count; i++) {
        v3 a = in_cube(d);
        v3 b = in_cube(d);
        a = (v3){round(8 * a.x) / 16, round(8 * a.y) / 16, round(8 * a.z) / 16};
        b = (v3){round(8 * b.x) / 16, round(8 * b.y) / 16, round(8 * b.z) / 16};
        if (by_centroid) {
            add_face(s, a, b, v3_scaled(v3_add(a, b), -1));
        } else {
            add_face(s, (v3){-1, -1, 2 * a.z}, (v3){1, 2 * a.y, -1}, (v3){2 * a.x, 1, 1});
        }
    }
}

static v3 on_axes_from(int axis, double along, double second, double third) {
    return v3_along(v3_along(v3_scaled(v3_axis(axis), along), v3_axis((axis + 1) % 3), second),
                    v3_axis((axis + 2) % 3), third);
}

static void add_sheet(soup *s, int axis, int cells) {
    for (int row = 0; row < cells; row++) {
        for (int column = 0; column < cells; column++) {
            double x[] = {2.0 * column / cells - 1, 2.0 * (column + 1) / cells - 1};
            double y[] = {2.0 * row / cells - 1, 2.0 * (row + 1) / cells - 1};
            add_face(s, on_axes_from(axis, 0, x[0], y[0]), on_axes_from(axis, 0, x[1], y[0]),
                     on_axes_from(axis, 0, x[1], y[1]));
            add_face(s, on_axes_from(axis, 0, x[0], y[0]), on_axes_from(axis, 0, x[1], y[1]),
                     on_axes_from(axis, 0, x[0], y[1]));
        }
    }
}

// Splitting at the middle takes off one face at a time. The axis runs through them all.
static void add_nested_faces(soup *s, int axis, double side, bool shrinking) {
    enum { LEVELS = 80 };
    for (int level = 0; level < LEVELS; level++) {
        double along = side * ldexp(2, -level);
        double reach = shrinking ? ldexp(1, -level) : 1;
        add_face(s, on_axes_from(axis, along, -reach, -reach), on_axes_from(axis, along, reach, -reach),
                 on_axes_from(axis, along, 0, reach));
    }
}

// A ball, in which some faces are followed, or preceded, by a point, a segment or a copy that may face the
// other way.
static void add_spoilt_ball(soup *s, bool by_repeating, unsigned variant) {
    rg_shape ball = make_mesh(BUMPY_BALL, 100, s->recipe->size, s->recipe->centre);
    const rg_mesh_arrays *arrays = &ball.as.mesh->arrays;
    static const int SPOILT[2][3][3] = {{{0, 0, 0}, {0, 1, 1}, {2, 1, 2}}, {{0, 1, 2}, {1, 2, 0}, {2, 1, 0}}};
    for (size_t face = 0; face < arrays->triangle_count; face++) {
        for (size_t pass = 0; pass < 2; pass++) {
            bool is_spoilt = pass == variant % 2;
            for (size_t k = 0; k < 3 && (!is_spoilt || face % (1 + variant / 6) == 0); k++) {
                size_t corner = is_spoilt ? (size_t)SPOILT[by_repeating][variant / 2 % 3][k] : k;
                add_vertex(s, arrays->vertices[arrays->corners[3 * face + corner]]);
            }
        }
    }
    rg_free_shape(&ball);
}

static void add_faces(soup *s) {
    static const size_t FEW[] = {1, 2, 3, 5, 1, 7, 4, 9, 6, 11, 13, 15, 17};
    unsigned variant = s->recipe->variant;
    rng d = make_rng(s->recipe->style, UINT64_MAX - 5, variant);
    switch (s->recipe->style) {
    case FEW_FACES:
        add_scatter(s, FEW[variant % COUNT_OF(FEW)], 0.8, &d);
        break;
    case ODD_SCATTER:
        add_scatter(s, (32U << variant % 4) + 1, 0.25, &d);
        break;
    case ONE_CENTRE:
        add_faces_about_one_centre(s, variant / 2 % 2 ? 40 : 300, variant % 2 == 0, &d);
        break;
    case FLAT_SHEET:
        add_sheet(s, (int)(variant % 3), 1 + (int)variant);
        break;
    case NESTED_FACES:
        add_nested_faces(s, (int)(variant % 3), variant % 2 ? -1 : 1, variant / 2 % 2 == 0);
        break;
    default:
        add_spoilt_ball(s, s->recipe->style == REPEATED_FACES, variant);
    }
}

static rg_shape make_by_recipe(mesh_recipe recipe) {
    if (recipe.style <= OPEN_BOWL) {
        return make_mesh(recipe.style, 700, recipe.size, recipe.centre);
    }
    if (recipe.style == LARGE_BALL) {
        return make_mesh(BUMPY_BALL, 144000, recipe.size, recipe.centre);
    }
    // Only at (0, 0, 0) is there room between binary32 numbers for every level.
    recipe.centre = recipe.style == NESTED_FACES ? (v3){0} : recipe.centre;
    soup s = {&recipe};
    add_faces(&s);
    uint32_t *corners = zeroed(s.count, sizeof *corners);
    for (uint32_t i = 0; i < s.count; i++) {
        corners[i] = i;
    }
    rg_shape mesh = rg_make_mesh(&(rg_mesh_arrays){s.vertices, s.count, corners, s.count / 3, nullptr}, 1);
    free(s.vertices);
    free(corners);
    return mesh;
}

typedef struct kept {
    rg_shape shape;
    mesh_recipe recipe; // Its size is 0 for a shape that was not made here.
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

static bool is_same_recipe(const mesh_recipe *a, const mesh_recipe *b) {
    return a->style == b->style && a->variant == b->variant && a->size == b->size &&
           v3_length(v3_sub(a->centre, b->centre)) == 0;
}

rg_shape kept_mesh(const mesh_recipe *recipe) {
    rg_shape found;
#pragma omp critical(keeping)
    {
        size_t i = 0;
        while (i < kept_count && !is_same_recipe(&all_kept[i].recipe, recipe)) {
            i++;
        }
        if (i == kept_count) {
            all_kept = with_room(all_kept, kept_count, sizeof *all_kept);
            all_kept[kept_count++] = (kept){make_by_recipe(*recipe), *recipe};
        }
        found = all_kept[i].shape;
    }
    return found;
}

static bool has_same_numbers(const rg_node *a, const rg_node *b) {
    bool same = a->operation == b->operation && a->kind == b->kind;
    for (int i = 0; i < RG_MAX_NUMBERS && same; i++) {
        same = bits_of(a->as.numbers[i]) == bits_of(b->as.numbers[i]);
    }
    return same;
}

static bool is_made_from(const rg_shape *shape, const rg_node *transform) {
    const rg_node *root = shape->kind == RG_COMPOSITION ? &shape->as.composition->root : nullptr;
    return root && has_same_numbers(root, transform) && has_same_numbers(root->parts, transform->parts);
}

rg_shape kept_transformed(const rg_node *transform) {
    rg_shape found;
#pragma omp critical(keeping)
    {
        size_t i = 0;
        while (i < kept_count && !is_made_from(&all_kept[i].shape, transform)) {
            i++;
        }
        if (i == kept_count) {
            all_kept = with_room(all_kept, kept_count, sizeof *all_kept);
            all_kept[kept_count++] = (kept){.shape = rg_compose(transform)};
        }
        found = all_kept[i].shape;
    }
    return found;
}

void release_kept_shapes(void) {
    for (size_t i = 0; i < kept_count; i++) {
        rg_free_shape(&all_kept[i].shape);
    }
    free(all_kept);
    all_kept = nullptr;
    kept_count = 0;
}
