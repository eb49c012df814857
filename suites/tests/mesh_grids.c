// Random meshes of boxes on a grid, against path lengths that are counted in whole numbers.
#include "box_meshes.h"

#include <stdlib.h>

// Boxes fill whole cells. A cavity is the middle half of one, so every face lies at an even number.
enum { CELLS = 4, CELL = 8, MOST_BOXES = 3 * CELLS * CELLS * CELLS, GRID_SCENES = 300, RAYS_PER_SCENE = 24 };

typedef struct grid_scene {
    mesh_box boxes[MOST_BOXES];
    size_t count;
    enum { EMPTY, FULL, HOLLOW } cells[CELLS][CELLS][CELLS];
} grid_scene;

typedef enum winding_style { OUTWARD, INWARD, BY_BOX, BY_TRIANGLE, WINDING_STYLES } winding_style;

// Once, or two or three times, and then perhaps only in part.
static void add_box(grid_scene *g, mesh_box box, winding_style style, bool may_repeat, rng *d) {
    for (int copy = 0; copy == 0 || (copy < 3 && may_repeat && one_in(d, 3)); copy++) {
        box.inward = style == INWARD || (style == BY_BOX && one_in(d, 2)) ? ALL_TRIANGLES : 0;
        box.inward = style == BY_TRIANGLE ? random_bits(d) : box.inward;
        box.other_diagonal = random_bits(d);
        box.left_out = copy > 0 && one_in(d, 3) ? random_bits(d) : 0;
        g->boxes[g->count++] = box;
    }
}

static mesh_box box_in_cell(int number, int inset) {
    const int place[] = {number / CELLS / CELLS, number / CELLS % CELLS, number % CELLS};
    mesh_box box = {0};
    for (int axis = 0; axis < 3; axis++) {
        box.lower[axis] = CELL * place[axis] + inset;
        box.upper[axis] = CELL * (place[axis] + 1) - inset;
    }
    return box;
}

static bool holds(const mesh_box *outer, mesh_box inner) {
    bool held = true;
    for (int axis = 0; axis < 3; axis++) {
        held &= outer->lower[axis] <= inner.lower[axis] && inner.upper[axis] <= outer->upper[axis];
    }
    return held;
}

// Each box reaches the side of the grid, so that none lies wholly within others.
static mesh_box random_box(rng *d) {
    mesh_box box = {0};
    int grounded = one_of(d, 3);
    for (int axis = 0; axis < 3; axis++) {
        int lower = axis == grounded ? 0 : one_of(d, CELLS);
        box.lower[axis] = CELL * lower;
        box.upper[axis] = CELL * (lower + 1 + one_of(d, CELLS - lower));
    }
    return box;
}

// Cubes that fill most of the grid seal some cells off, and only their winding says that those are empty.
static void draw_scene(grid_scene *g, rng *d) {
    bool of_cubes = one_in(d, 8);
    winding_style style = (winding_style)one_of(d, of_cubes ? BY_BOX : WINDING_STYLES);
    for (int boxes = of_cubes ? 0 : 1 + one_of(d, 6); boxes > 0; boxes--) {
        add_box(g, random_box(d), style, true, d);
    }
    for (int number = 0; number < CELLS * CELLS * CELLS && of_cubes; number++) {
        if (!one_in(d, 4)) {
            add_box(g, box_in_cell(number, 0), style, false, d);
        }
    }
    size_t solid_count = g->count;
    for (int number = 0; number < CELLS * CELLS * CELLS; number++) {
        bool is_full = false;
        for (size_t i = 0; i < solid_count; i++) {
            is_full |= holds(&g->boxes[i], box_in_cell(number, 0));
        }
        bool is_hollow = is_full && one_in(d, 12);
        if (is_hollow) {
            add_box(g, box_in_cell(number, CELL / 4), (winding_style)one_of(d, WINDING_STYLES), !of_cubes, d);
        }
        g->cells[number / CELLS / CELLS][number / CELLS % CELLS][number % CELLS] = is_full + is_hollow;
    }
}

// For a point whose coordinates are these numbers over the denominator.
static bool is_solid_at(const grid_scene *g, const int point[3], int denominator) {
    int width = CELL * denominator;
    bool in_middle = true;
    for (int axis = 0; axis < 3; axis++) {
        if (point[axis] < 0 || point[axis] >= CELLS * width) {
            return false;
        }
        in_middle &= 4 * (point[axis] % width) > width && 4 * (point[axis] % width) < 3 * width;
    }
    unsigned state = g->cells[point[0] / width][point[1] / width][point[2] / width];
    return state == FULL || (state == HOLLOW && !in_middle);
}

// No part of the direction is over 3, so the ray meets faces only where 6 t is whole.
static double true_path_length(const grid_scene *g, const int origin[3], const int direction[3]) {
    int sixths = 0;
    for (int twelfths = 1; twelfths < 12 * 3 * CELLS * CELL; twelfths += 2) {
        int point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = 12 * origin[axis] + twelfths * direction[axis];
        }
        sixths += is_solid_at(g, point, 12);
    }
    return sixths / 6.0;
}

// Many go through edges and corners, and some start on faces. None lies in a face.
static void draw_whole_ray(int origin[3], int direction[3], rng *d) {
    int back = one_of(d, 16);
    int moving = one_of(d, 3);
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] = axis == moving ? (1 + one_of(d, 3)) * (int)either_sign(d) : one_of(d, 7) - 3;
        int target = one_in(d, 2) ? CELL * one_of(d, CELLS + 1) : one_of(d, CELLS * CELL);
        origin[axis] = direction[axis] == 0 ? target | 1 : target - back * direction[axis];
    }
}

Test(mesh_grid, walks_give_the_exact_path_length_and_the_oracle_agrees) {
    double total = 0;
    for (uint64_t seed = 0; seed < GRID_SCENES; seed++) {
        rng d = make_rng(13, 0, seed);
        grid_scene g = {0};
        draw_scene(&g, &d);
        rg_shape mesh = mesh_of_boxes(g.boxes, g.count);
        cr_assert(mesh.as.mesh->has_inside, "scene %d: %s", (int)seed, mesh.as.mesh->why_no_inside);
        rg_shape whole = beside_a_ball(mesh);
        for (int i = 0; i < RAYS_PER_SCENE; i++) {
            int o[3];
            int v[3];
            draw_whole_ray(o, v, &d);
            rg_ray ray = rg_make_ray(at(o[0], o[1], o[2]), at(v[0], v[1], v[2]));
            double wanted = true_path_length(&g, o, v);
            double alone = path_length(&mesh, ray);
            double as_part = path_length(&whole, ray);
            const answer answers[] = {{rg_first_hit(&mesh, &ray), HAS_RG_HIT},
                                      {true_hit(test_oracle(), &mesh, &ray), HAS_RG_HIT}};
            verdict verdicts[2];
            judge(test_oracle(), &(rules){.needs_true_start = true}, &mesh, 2, (rg_ray[]){ray, ray}, answers,
                  verdicts);
            bool start_agrees = verdicts[0].start != (is_solid_at(&g, o, 1) ? START_OUTSIDE : START_INSIDE);
            if (!(fabs(alone - wanted) < 1e-3 && fabs(as_part - wanted) < 1e-3) || !start_agrees ||
                verdicts[0].fault != FAULT_NONE || verdicts[1].fault != FAULT_NONE) {
                cr_expect_fail(
                    "scene %d, ray %d,%d,%d,%d,%d,%d: %g alone and %g as a part, not %g; %s, %s: %s",
                    (int)seed, o[0], o[1], o[2], v[0], v[1], v[2], alone, as_part, wanted,
                    fault_name(verdicts[0].fault), fault_name(verdicts[1].fault), walk_in_words(&mesh, ray));
            }
            total += wanted;
        }
        rg_free_shape(&whole);
        rg_free_shape(&mesh);
    }
    cr_expect(total > GRID_SCENES * RAYS_PER_SCENE);
}
