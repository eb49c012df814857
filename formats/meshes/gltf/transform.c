#include "transform.h"

const gltf_trs IDENTITY_TRS = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

gltf_transform transform_from_trs(const gltf_trs *trs) {
    double x = trs->rotation[0];
    double y = trs->rotation[1];
    double z = trs->rotation[2];
    double w = trs->rotation[3];
    // A stored quaternion is only nearly of unit length. In this form its length cancels, and a quarter turn
    // is exact.
    double length_squared = (x * x + y * y) + (z * z + w * w);
    double rotation[3][3] = {{(w * w + x * x) - (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
                             {2 * (x * y + w * z), (w * w + y * y) - (x * x + z * z), 2 * (y * z - w * x)},
                             {2 * (x * z - w * y), 2 * (y * z + w * x), (w * w + z * z) - (x * x + y * y)}};
    gltf_transform transform;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            transform.rows[row][column] = rotation[row][column] / length_squared * trs->scale[column];
        }
        transform.rows[row][3] = trs->translation[row];
    }
    return transform;
}

gltf_transform transform_product(const gltf_transform *outer, const gltf_transform *inner) {
    gltf_transform product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 3; i++) {
                product.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
            }
        }
        product.rows[row][3] += outer->rows[row][3];
    }
    return product;
}

static float apply_row(const double row[4], const double position[3]) {
    return (float)(row[0] * position[0] + row[1] * position[1] + row[2] * position[2] + row[3]);
}

rg_vec3 transform_position(const gltf_transform *transform, const double position[3]) {
    return (rg_vec3){apply_row(transform->rows[0], position), apply_row(transform->rows[1], position),
                     apply_row(transform->rows[2], position)};
}

bool is_mirroring(const gltf_transform *transform) {
    const double *a = transform->rows[0];
    const double *b = transform->rows[1];
    const double *c = transform->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

bool is_vanishing(const gltf_transform *transform) {
    bool vanishes = true;
    for (int i = 0; i < 9; i++) {
        vanishes &= transform->rows[i / 3][i % 3] == 0;
    }
    return vanishes;
}
