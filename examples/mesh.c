// A whole-mesh kernel with no tree: the test of Möller and Trumbore on every triangle. Check it with
//
//     raygauge verify --kernel examples/mesh.c --rays 2000
//
// In double precision, with its edges widened a little, it keeps the bound. With --cflags '-O2
// -Dnumber=float' it leaks.
#include <raygauge/plugin.h>
#include <stdlib.h>

#ifndef number
#define number double
#endif

typedef struct vector {
    number x, y, z;
} vector;

typedef struct arrays {
    const float *vertices;
    const uint32_t *corners;
    size_t triangle_count;
} arrays;

static vector between(const float from[3], const float to[3]) {
    return (vector){(number)to[0] - from[0], (number)to[1] - from[1], (number)to[2] - from[2]};
}

static number volume(vector a, vector b, vector c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    (void)vertex_count;
    arrays *mesh = malloc(sizeof *mesh);
    *mesh = (arrays){vertices, corners, triangle_count};
    return mesh;
}

void raygauge_mesh_free(void *mesh) {
    free(mesh);
}

float raygauge_mesh_hit(void *mesh, const float origin[3], const float direction[3], float t_min,
                        float t_max) {
    const arrays *given = mesh;
    const number slack = 1e-10;
    vector d = {direction[0], direction[1], direction[2]};
    for (const uint32_t *c = given->corners; c < given->corners + 3 * given->triangle_count; c += 3) {
        const float *a = given->vertices + 3 * (size_t)c[0];
        vector first = between(a, given->vertices + 3 * (size_t)c[1]);
        vector second = between(a, given->vertices + 3 * (size_t)c[2]);
        vector offset = between(a, origin);
        number whole = volume(first, d, second);
        number u = volume(offset, d, second) / whole;
        number v = volume(first, d, offset) / whole;
        float t = (float)(volume(second, offset, first) / whole);
        if (u >= -slack && v >= -slack && u + v <= 1 + slack && t > t_min && t < t_max) {
            t_max = t;
        }
    }
    return t_max;
}
