#include "placement.h"

#include "prepare/eigen.h"

#include <math.h>

wide3 rg_place_direction(const placement *at, wide3 own) {
    double out[3];
    for (int i = 0; i < 3; i++) {
        out[i] = at->columns[0][i] * own.x + at->columns[1][i] * own.y + at->columns[2][i] * own.z;
    }
    return (wide3){out[0], out[1], out[2]};
}

wide3 rg_place_point(const placement *at, wide3 own) {
    return moved((wide3){at->origin[0], at->origin[1], at->origin[2]}, rg_place_direction(at, own),
                 at->scale);
}

wide3 rg_place_vector(const placement *at, wide3 own) {
    return moved((wide3){0}, rg_place_direction(at, own), at->scale);
}

rg_box rg_placed_box(const placement *at, wide3 lower, wide3 upper) {
    if (!isfinite(rg_norm(lower) + rg_norm(upper))) {
        return (rg_box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    }
    rg_box box;
    for (int i = 0; i < 3; i++) {
        const bool rises[] = {at->columns[0][i] >= 0, at->columns[1][i] >= 0, at->columns[2][i] >= 0};
        wide3 lowest = {rises[0] ? lower.x : upper.x, rises[1] ? lower.y : upper.y,
                        rises[2] ? lower.z : upper.z};
        wide3 highest = {rises[0] ? upper.x : lower.x, rises[1] ? upper.y : lower.y,
                         rises[2] ? upper.z : lower.z};
        box.lower[i] = nextafterf((float)axis_of(rg_place_point(at, lowest), i), -INFINITY);
        box.upper[i] = nextafterf((float)axis_of(rg_place_point(at, highest), i), INFINITY);
    }
    return box;
}

rotation rg_turn_of(const placement *at) {
    rotation t = {false};
    for (int i = 0; i < 3; i++) {
        t.rows[i] = narrowed((wide3){at->duals[i][0], at->duals[i][1], at->duals[i][2]});
        t.needed |= at->duals[i][i] != 1 || at->duals[i][(i + 1) % 3] != 0 || at->duals[i][(i + 2) % 3] != 0;
    }
    return t;
}

placement rg_translated(const placement *at, wide3 by) {
    wide3 origin = rg_place_point(at, by);
    placement inner = *at;
    inner.origin[0] = origin.x;
    inner.origin[1] = origin.y;
    inner.origin[2] = origin.z;
    return inner;
}

// What rounding leaves of a 0 or a 1, as after two turns by 45 degrees, would part faces that coincide.
static double tidied(double entry, const placement *at) {
    return at->stretch == 1 && fabs(entry - round(entry)) < 0x1p-48 ? round(entry) : entry;
}

// Under a linear map that has these columns, and whose inverse has these rows.
static placement mapped(const placement *at, const wide3 columns[3], const wide3 duals[3], double stretch) {
    placement inner = *at;
    inner.stretch *= stretch;
    for (int own = 0; own < 3; own++) {
        for (int world = 0; world < 3; world++) {
            double column = 0;
            double dual = 0;
            for (int k = 0; k < 3; k++) {
                column += at->columns[k][world] * axis_of(columns[own], k);
                dual += at->duals[k][world] * axis_of(duals[own], k);
            }
            inner.columns[own][world] = tidied(column, &inner);
            inner.duals[own][world] = tidied(dual, &inner);
        }
    }
    return inner;
}

// Exact at multiples of 90 degrees, so that turned faces can still coincide.
static double sine_of(double degrees) {
    double reduced = remainder(degrees, 360);
    reduced = fabs(reduced) > 90 ? copysign(180, reduced) - reduced : reduced;
    return fabs(reduced) == 90 ? copysign(1, reduced) : sin(reduced * (3.14159265358979323846 / 180));
}

static placement turned(const placement *at, const rg_node *node) {
    wide3 v = widened(node->as.rotate.axis);
    double length2 = wide_dot(v, v);
    bool rotates = node->operation == RG_ROTATE;
    double cosine = rotates ? sine_of(fmod(node->as.rotate.degrees, 360) + 90) : 1;
    double sine = rotates ? sine_of(node->as.rotate.degrees) / sqrt(length2) : 0;
    const double crossed[3][3] = {{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}};
    wide3 columns[3];
    for (int own = 0; own < 3; own++) {
        double entries[3];
        for (int k = 0; k < 3; k++) {
            double along = axis_of(v, own) * axis_of(v, k) / length2;
            entries[k] = rotates ? along + cosine * ((own == k) - along) + sine * crossed[own][k]
                                 : (own == k) - 2 * along;
        }
        columns[own] = (wide3){entries[0], entries[1], entries[2]};
    }
    return mapped(at, columns, columns, 1);
}

static wide3 column_of(const rg_node *transform, int index) {
    const float (*m)[4] = transform->as.transform.matrix;
    return (wide3){m[0][index], m[1][index], m[2][index]};
}

// Products of two entries are exact, so each cofactor is rounded once.
static wide3 dual_of(const rg_node *transform, int index) {
    wide3 cofactors =
        wide_cross(column_of(transform, (index + 1) % 3), column_of(transform, (index + 2) % 3));
    double determinant = wide_dot(cofactors, column_of(transform, index));
    return (wide3){cofactors.x / determinant, cofactors.y / determinant, cofactors.z / determinant};
}

static double largest_singular_value(const rg_node *transform, wide3 (*vector_of)(const rg_node *, int)) {
    const wide3 v[] = {vector_of(transform, 0), vector_of(transform, 1), vector_of(transform, 2)};
    wide3 products[3];
    for (int i = 0; i < 3; i++) {
        products[i] = (wide3){wide_dot(v[i], v[0]), wide_dot(v[i], v[1]), wide_dot(v[i], v[2])};
    }
    eigensystem found = rg_eigensystem(products);
    return isfinite(products[0].x + products[1].y + products[2].z)
               ? sqrt(fmax(found.values[0], fmax(found.values[1], found.values[2])))
               : NAN;
}

stretching rg_stretching_of(const rg_node *transform) {
    return (stretching){1 / largest_singular_value(transform, dual_of),
                        largest_singular_value(transform, column_of)};
}

static placement under_matrix(const placement *at, const rg_node *node) {
    stretching factors = rg_stretching_of(node);
    wide3 columns[3];
    wide3 duals[3];
    for (int i = 0; i < 3; i++) {
        columns[i] = stretched_by(column_of(node, i), 1 / factors.least);
        duals[i] = stretched_by(dual_of(node, i), factors.least);
    }
    placement inner = rg_translated(at, column_of(node, 3));
    inner = mapped(&inner, columns, duals, fmax(factors.most / factors.least, 1));
    inner.scale *= factors.least;
    inner.is_affine = true;
    return inner;
}

placement rg_placed_by(const placement *at, const rg_node *transform) {
    switch (transform->operation) {
    case RG_TRANSLATE:
        return rg_translated(at, widened(transform->as.translate.by));
    case RG_SCALE: {
        placement inner = *at;
        inner.scale *= transform->as.scale.factor;
        return inner;
    }
    case RG_TRANSFORM:
        return under_matrix(at, transform);
    default:
        return turned(at, transform);
    }
}

uint32_t rg_operand_count(const rg_node *node) {
    rg_vec3 count = node->as.repeat.count;
    return node->operation == RG_REPEAT ? (uint32_t)count.x * (uint32_t)count.y * (uint32_t)count.z
                                        : (uint32_t)node->part_count;
}

const rg_node *rg_operand(const rg_node *node, uint32_t index, placement *at) {
    if (node->operation != RG_REPEAT) {
        return &node->parts[index];
    }
    uint32_t across = (uint32_t)node->as.repeat.count.x;
    uint32_t layer = across * (uint32_t)node->as.repeat.count.y;
    const uint32_t cell[] = {index % across, index % layer / across, index / layer};
    wide3 period = widened(node->as.repeat.period);
    *at = rg_translated(at, (wide3){period.x * cell[0], period.y * cell[1], period.z * cell[2]});
    return node->parts;
}
