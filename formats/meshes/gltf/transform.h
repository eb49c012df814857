// Affine transforms in double, so that a vertex is rounded once however many stand above it.
#ifndef FORMATS_MESHES_GLTF_TRANSFORM_H
#define FORMATS_MESHES_GLTF_TRANSFORM_H

#include <raygauge/ray.h>

typedef struct gltf_transform {
    double rows[3][4];
} gltf_transform;

// Scale, then rotate by a quaternion (x, y, z, w), then translate.
typedef struct gltf_trs {
    double translation[3], rotation[4], scale[3];
} gltf_trs;

extern const gltf_trs IDENTITY_TRS;

gltf_transform transform_from_trs(const gltf_trs *trs);
gltf_transform transform_product(const gltf_transform *outer, const gltf_transform *inner);
rg_vec3 transform_position(const gltf_transform *transform, const double position[3]);
bool is_mirroring(const gltf_transform *transform);
bool is_vanishing(const gltf_transform *transform); // It takes every point to one.

#endif
