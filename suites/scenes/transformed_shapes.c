#include "transformed_shapes.h"

#include "generated_meshes.h"

#include <raygauge/compose.h>

// Taking a ray into the part's frame in binary32 magnifies its rounding by up to the stretch, and at 3 that
// is still within the bound.
static const double USUAL_STRETCH = 3;

static void draw_axes(v3 axes[3], bool is_square, rng *d) {
    int first = one_of(d, 3);
    axes[2] = is_square ? v3_scaled(v3_axis(first), either_sign(d)) : on_sphere(d);
    axes[0] = is_square ? v3_axis((first + 1) % 3) : v3_unit(v3_cross(on_sphere(d), axes[2]));
    axes[1] = v3_cross(axes[2], axes[0]);
}

// It scales along three axes, perhaps by a negative factor, and turns them into three others. Unless the
// first three are the part's own, that is a shear.
static rg_node draw_matrix(const shape_params *plan, rng *d) {
    v3 from[3];
    v3 to[3];
    draw_axes(from, plan->tidy || one_in(d, 3), d);
    draw_axes(to, plan->tidy || one_in(d, 4), d);
    double stretch = plan->degenerate ? any_magnitude(d, 16, 0x1p20) : uniform(d, 1, USUAL_STRETCH);
    stretch = fmin(plan->tidy ? ldexp(1, ilogb(stretch) + !plan->degenerate * (stretch < 2)) : stretch,
                   plan->most_slender);
    double second = one_in(d, 2) ? 1 : 1 / stretch;
    const double factors[] = {one_in(d, 3) ? -1 : 1,
                              plan->tidy || one_in(d, 2) ? second : uniform(d, 1 / stretch, 1), 1 / stretch};
    rg_node node = {RG_TRANSFORM, .part_count = 1};
    for (int row = 0; row < 3; row++) {
        v3 entries = {0};
        for (int k = 0; k < 3; k++) {
            entries = v3_along(entries, from[k], v3_at(to[k], row) * factors[k] * plan->size / 2);
        }
        for (int column = 0; column < 4; column++) {
            node.as.transform.matrix[row][column] =
                (float)(column < 3 ? v3_at(entries, column) : v3_at(plan->centre, row));
        }
    }
    return node;
}

static rg_shape draw_part(rg_kind kind, const shape_params *plan, rng *d) {
    if (kind == RG_MESH) {
        return kept_mesh(&(mesh_recipe){(mesh_style)one_of(d, OPEN_BOWL), .size = 2});
    }
    shape_params own = {2, plan->tidy ? (v3){0} : v3_scaled(in_cube(d), 0.5),
                        fmax(fmin(plan->most_slender / USUAL_STRETCH, 16), 1), .tidy = plan->tidy};
    return invent_shape(kind, &own, d);
}

rg_shape invent_transformed(rg_kind kind, const shape_params *plan, rng *d) {
    for (;;) {
        rg_shape part = draw_part(kind, plan, d);
        // Rays at a composition that has no box are aimed near (0, 0, 0).
        shape_params placed = *plan;
        if (part.prepared.diagonal == 0 && !rg_is_simple_sheet(kind)) {
            placed.size = 2;
            placed.centre = plan->tidy ? (v3){0} : in_cube(d);
        }
        rg_node leaf = rg_leaf(part);
        rg_node transform = draw_matrix(&placed, d);
        transform.parts = &leaf;
        rg_shape shape = part.problem ? part : kept_transformed(&transform);
        if (!shape.problem) {
            return shape;
        }
    }
}
