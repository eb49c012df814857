#include "shape_kinds.h"

#include "generated_meshes.h"
#include "surface_samples.h"

shape_info describe_shape(const rg_shape *shape) {
    shape_info s = {.shape = *shape,
                    .axes = {v3_axis(0), v3_axis(1), v3_axis(2)},
                    .thinnest = INFINITY,
                    .grain = INFINITY,
                    .has_inside = true};
    entry_of(shape->kind)->describe(&s);
    s.size = 2 * fmax(s.half.x, fmax(s.half.y, s.half.z));
    for (int i = 0; i < 3; i++) {
        double side = 2 * v3_at(s.half, i);
        bool collapsed = side <= COLLAPSED * s.size;
        s.thinnest = collapsed ? s.thinnest : fmin(s.thinnest, side);
        s.is_degenerate |= collapsed && side > 0;
        s.has_inside &= side > 0;
    }
    s.samples = shape->kind == RG_COMPOSITION ? surface_samples_of(&s) : nullptr;
    return s;
}

shape_info describe_sized_shape(const rg_shape *shape, double size) {
    shape_info s = describe_shape(shape);
    if (entry_of(shape->kind)->has_no_size) {
        s.size = s.thinnest = size;
        s.half = (v3){size / 2, size / 2, size / 2};
    }
    return s;
}

rg_shape invent_shape(rg_kind kind, const shape_params *plan, rng *d) {
    draft made = {.centre = plan->centre,
                  .half = plan->size / 2,
                  .least = 1 / plan->most_slender,
                  .tidy = plan->tidy,
                  .degenerate = plan->degenerate};
    if (plan->tidy) {
        made.ratio = 1.0 / (1 << one_of(d, 3));
    } else if (one_in(d, 2)) {
        made.ratio = uniform(d, 0.25, 1);
    } else {
        made.ratio = any_magnitude(d, 1e-3, 0.25);
    }
    made.ratio = fmax(made.ratio, made.least);
    if (plan->degenerate && (!entry_of(kind)->degenerates_by_rounding || one_in(d, 4))) {
        double slender = one_in(d, 3) ? 0 : any_magnitude(d, 0x1p-26, 1e-3);
        made.ratio = slender >= made.least || slender < COLLAPSED ? slender : COLLAPSED / 8;
    }
    if (plan->tidy || one_in(d, 4)) {
        int axis = one_of(d, 3);
        made.axes[2] = v3_scaled(v3_axis(axis), either_sign(d));
        made.axes[0] = v3_axis((axis + 1) % 3);
    } else {
        made.axes[2] = on_sphere(d);
        made.axes[0] = v3_unit(v3_cross(on_sphere(d), made.axes[2]));
    }
    made.axes[1] = v3_cross(made.axes[2], made.axes[0]);
    rg_definition definition = {0};
    entry_of(kind)->invent(&definition, &made, d);
    return rg_make_shape(kind, &definition);
}

rg_shape standard_shape(rg_kind kind) {
    return kind == RG_MESH ? kept_mesh(&(mesh_recipe){BUMPY_BALL, .size = 2})
                           : rg_make_shape(kind, &entry_of(kind)->standard);
}

// F((p - by) / factor), times the square of the factor.
static void move_polynomial(float n[10], double factor, v3 by) {
    v3 bent = {n[0] * by.x + (n[3] * by.y + n[5] * by.z) / 2, n[1] * by.y + (n[3] * by.x + n[4] * by.z) / 2,
               n[2] * by.z + (n[5] * by.x + n[4] * by.y) / 2};
    v3 linear = v3_scaled((v3){n[6], n[7], n[8]}, factor);
    n[9] = (float)(n[9] * factor * factor + v3_dot(v3_sub(bent, linear), by));
    for (int i = 0; i < 3; i++) {
        n[6 + i] = (float)v3_at(v3_along(linear, bent, -2), i);
    }
}

static void move_field(const shape_field *field, float *numbers, double factor, v3 by) {
    if (field->role == IS_POLYNOMIAL) {
        move_polynomial(numbers, factor, by);
    } else if (field->role == SCALES_INVERSELY) {
        *numbers = (float)(*numbers / factor);
    } else {
        for (int i = 0; i < field->numbers && field->role != STAYS; i++) {
            numbers[i] = (float)(numbers[i] * factor + (field->role == SCALES_AND_MOVES ? v3_at(by, i) : 0));
        }
    }
}

rg_shape moved_shape(const rg_shape *shape, double factor, v3 by) {
    if (!rg_is_simple(shape->kind)) {
        return *shape;
    }
    rg_definition definition = shape->as;
    float *numbers = definition.numbers;
    for (const shape_field *field = shape_fields(shape->kind); field->name; numbers += field++->numbers) {
        move_field(field, numbers, factor, by);
    }
    return rg_make_shape(shape->kind, &definition);
}

rg_ray moved_ray(const rg_ray *ray, double factor, v3 by) {
    return (rg_ray){v3_rounded(v3_along(by, v3_from(ray->origin), factor)), ray->direction,
                    (float)(ray->tmin * factor), (float)(ray->tmax * factor)};
}
