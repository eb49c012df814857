// Meshes that are made of boxes, written as carelessly as people write them, and walks through them.
#ifndef SUITES_TESTS_BOX_MESHES_H
#define SUITES_TESTS_BOX_MESHES_H

#include "support.h"

// Face 2 * axis is a box's lower one, and the next its upper. A face has two triangles.
enum { ALL_FACES = 077, ALL_TRIANGLES = 07777 };

typedef struct mesh_box {
    double lower[3], upper[3];
    unsigned inward;         // A bit for each triangle.
    unsigned other_diagonal; // A bit for each face,
    unsigned left_out;       // and here too.
} mesh_box;

// It has been through rg_find_inside. The caller releases it.
rg_shape mesh_of_boxes(const mesh_box *boxes, size_t count);

// In a union with a ball that no ray of the tests comes near. The caller releases it.
rg_shape beside_a_ball(rg_shape mesh);

// The t of each hit in turn, as "in 4, out 6". Each normal must agree with its `entering`. Valid until the
// next call.
const char *walk_in_words(const rg_shape *shape, rg_ray ray);

// The sum of the stretches of t that a walk says are inside, or NaN if its hits do not alternate and end
// outside.
double path_length(const rg_shape *shape, rg_ray ray);

// cube.obj, from -1 to 1.
void put_cube_file(void);

// scene.json, from JSON that has single quotes in place of double.
void put_scene_file(const char *json);

#endif
